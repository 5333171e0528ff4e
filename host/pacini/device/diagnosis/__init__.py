"""What `check` does. `examination.py` runs the steps, and each other file examines one part."""
