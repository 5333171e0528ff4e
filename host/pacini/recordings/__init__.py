"""Users' files, read and brought to a model's rate, channels and scale."""
