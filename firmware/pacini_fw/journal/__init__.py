"""What a board that watches a machine keeps in flash of its past. Start at `keeper`."""
