"""Combinational arithmetic built from shifts and adders, so that synthesis uses no DSP block."""

from collections.abc import Iterator

from amaranth.hdl import Cat, Const, Mux, Value


def square(value: Value) -> Value:
    """Square an unsigned value. Each product of two different bits is made once, and doubled."""
    return sum(
        Mux(value[i], Cat(Const(1, 2), value[i + 1 :]), 0).shift_left(2 * i)
        for i in range(len(value))
    )


def times(value: Value, constant: int) -> Value:
    """A value times a constant, with an adder for each signed digit: at most nine for 16 bits."""
    product = Const(0)
    for place, digit in _signed_digits(constant):
        term = value.shift_left(place)
        product = product + term if digit > 0 else product - term
    return product


def _signed_digits(number: int) -> Iterator[tuple[int, int]]:
    """The places and values of the fewest digits, each 1 or -1, that make the number."""
    for place in range(number.bit_length() + 1):
        if number & 1:
            digit = 2 - (number & 3)
            number -= digit
            yield place, digit
        number >>= 1


def rounded(value: Value, places: int) -> Value:
    """The value without its lowest `places` bits. Halves go up, as in the firmware."""
    return value.shift_right(places) + value.shift_right(places - 1)[0]


def first_above(value: Value, limits: list[int]) -> Value:
    """The index of the first of the rising `limits` that is above `value`, or else their count."""
    position = Const(0)
    for passed, limit in enumerate(limits, 1):
        position = Mux(value >= limit, passed, position)
    return position
