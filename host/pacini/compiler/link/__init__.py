"""Joining the firmware's many modules into the few files that a board gets. Start at `join`."""
