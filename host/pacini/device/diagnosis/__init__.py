"""What `check` does.

`examination.py` runs the steps. `probe.py` and `firmware.py` ask the board, and `i2c.py` and
`signals.py` judge its answers. A sensor on any other bus is judged by what its driver reports.
"""
