"""The PIO program that clocks an I2S microphone. `asm_pio` supplies the names that it uses."""

# mypy: ignore-errors
# ruff: noqa: F821

import rp2

CYCLES_A_FRAME = 2 * 64


@rp2.asm_pio(
    sideset_init=(rp2.PIO.OUT_LOW, rp2.PIO.OUT_LOW),
    autopush=True,
    push_thresh=16,
    fifo_join=rp2.PIO.JOIN_RX,
)
def left_slot() -> None:
    """Push the top 16 bits of each left slot. An instruction is half a clock.

    The side-set bits are WS and SCK. WS changes as SCK falls, a clock before its slot's first bit.
    The comments count the 64 clocks of a frame.
    """
    nop().side(0b00)  # clock 0
    nop().side(0b01)
    set(x, 15).side(0b00)
    label("kept")  # clocks 1 to 16
    in_(pins, 1).side(0b01)
    jmp(x_dec, "kept").side(0b00)
    set(x, 13).side(0b01)  # clock 17
    label("rest")  # clocks 18 to 31
    nop().side(0b00)
    jmp(x_dec, "rest").side(0b01)
    nop().side(0b10)  # clock 32
    set(x, 30).side(0b11)
    label("right")  # clocks 33 to 63
    nop().side(0b10)
    jmp(x_dec, "right").side(0b11)
