"""The PIO program that empties an ADXL345's FIFO. `asm_pio` supplies the names that it uses."""

# mypy: ignore-errors
# ruff: noqa: F821

import rp2

CYCLES_A_SECOND = 6_000_000  # A bit takes two or three, and the datasheet asks for 2 to 5 MHz.
# The program sends these bits from the top: the command that reads FIFO_STATUS, two zeros while
# that register's flags pass, and the command that reads a burst from DATAX0.
COMMANDS = 0xB9 << 24 | 0xF2 << 14


@rp2.asm_pio(
    sideset_init=rp2.PIO.OUT_HIGH,
    set_init=rp2.PIO.OUT_HIGH,
    out_init=rp2.PIO.OUT_LOW,
    autopush=True,
    push_thresh=8,
)
def each_frame() -> None:
    """Ask how many frames wait, and push the six bytes of the oldest if there is any.

    The side-set pin is SCK, the set pin is CS and the out pin is MOSI. It takes COMMANDS first.
    """
    pull().side(1)
    mov(y, osr).side(1)
    wrap_target()
    label("ask")
    set(pins, 1).side(1)[15]  # After a frame is read, the FIFO takes 5 us to move on.
    mov(osr, y).side(1)[15]
    set(pins, 0).side(1)
    set(x, 9).side(1)
    label("status")
    out(pins, 1).side(0)
    jmp(x_dec, "status").side(1)
    set(x, 5).side(1)
    label("entries")  # These six bits are too few to be pushed.
    nop().side(0)
    in_(pins, 1).side(1)
    jmp(x_dec, "entries").side(1)
    mov(x, isr).side(1)
    mov(isr, null).side(1)
    jmp(not_x, "ask").side(1)
    set(pins, 1).side(1)[1]
    set(pins, 0).side(1)
    set(x, 7).side(1)
    label("burst")
    out(pins, 1).side(0)
    jmp(x_dec, "burst").side(1)
    set(x, 23).side(1)
    label("two bits")
    nop().side(0)
    in_(pins, 1).side(1)
    nop().side(0)
    in_(pins, 1).side(1)
    jmp(x_dec, "two bits").side(1)
