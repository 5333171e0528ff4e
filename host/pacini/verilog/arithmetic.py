"""Combinational arithmetic built from shifts and adders, so that synthesis uses no DSP block."""

from amaranth.hdl import Cat, Const, Mux, Value


def square(value: Value) -> Value:
    """Square an unsigned value. Each product of two different bits is made once, and doubled."""
    return sum(
        Mux(value[i], Cat(Const(1, 2), value[i + 1 :]), 0).shift_left(2 * i)
        for i in range(len(value))
    )


def times(value: Value, constant: int) -> Value:
    """A value times a constant, with at most nine adders for a constant of 16 bits.

    The constant is written with the digits 1, 0 and -1, since that takes the fewest adders.
    """
    product = Const(0)
    for place in range(constant.bit_length() + 1):
        if constant & 1:
            digit, term = 2 - (constant & 3), value.shift_left(place)
            product = product + term if digit > 0 else product - term
            constant -= digit
        constant >>= 1
    return product


def rounded(value: Value, places: int) -> Value:
    """The value without its lowest `places` bits. Halves go up, as in the firmware."""
    return value.shift_right(places) + value.shift_right(places - 1)[0]


def first_above(value: Value, limits: list[int]) -> Value:
    """The index of the first of the rising `limits` that is above `value`, or else their count."""
    position = Const(0)
    for passed, limit in enumerate(limits, 1):
        position = Mux(value >= limit, passed, position)
    return position
