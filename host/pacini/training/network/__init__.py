"""Training a network.

`tape` holds the recordings' rows. `picking` draws stretches of them, and `mixing` varies those into
examples. `fitting` trains a network of floats on them, which `integers` converts for a board.
"""
