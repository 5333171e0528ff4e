"""The kernel that `//` is compiled to call, because a Cortex-M0+ has no divide instruction."""


def divide(dividend: int, divisor: int) -> int:
    """Floor division by a positive number."""
    rest = dividend if dividend >= 0 else divisor - 1 - dividend
    bit = 1
    while divisor <= rest >> 1:
        divisor <<= 1
        bit <<= 1
    quotient = 0
    while bit:
        if rest >= divisor:
            rest -= divisor
            quotient += bit
        divisor >>= 1
        bit >>= 1
    return quotient if dividend >= 0 else 0 - quotient
