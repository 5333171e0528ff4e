"""A model's CMB bank as hardware, described in Amaranth. Only `export --verilog` imports it."""
