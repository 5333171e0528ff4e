"""From labelled takes to a validated model."""
