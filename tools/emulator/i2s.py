"""An INMP441 microphone on I2S.

Emulating the bus bit by bit takes a million PIO instructions for each second of sound, which suits
only short tests. Otherwise the state machine that clocks the microphone is parked at its first
edge, and its RX FIFO is fed what it would have read, at the pace that its clock divider sets.
"""

from numpy.typing import ArrayLike
from rp2040py.gpio_pin import GPIOPinState
from rp2040py.peripherals.state_machine import StateMachine

from .chip import CLOCK_HZ, Chip
from .playback import Playback, quantise

_BITS = 24
_SLOT_BITS = 32
_FRAME_CLOCKS = 2 * _SLOT_BITS
_PIO_CYCLES_PER_CLOCK = 2
_WAKING_CLOCKS = 1 << 18


class I2sMicrophone:
    """Plays a sound, with full scale at 1, in the left slot. WS is the pin after `sck`.

    Each time its clock starts it sends zeros for 2^18 clocks (0.512 s at 8 kHz), unless it is
    `awake`. `delivered` holds the 24-bit samples sent after those, since power-up.
    """

    def __init__(
        self,
        sound: ArrayLike = 0,
        rate_hz: float | None = None,
        sck: int = 10,
        sd: int = 12,
        awake: bool = False,
    ) -> None:
        self._sck, self._sd = sck, sd
        self._waking_frames = 0 if awake else _WAKING_CLOCKS // _FRAME_CLOCKS
        self.plugged = True  # While it is unplugged, the data line reads as zeros.
        self.frames_to_drop = 0  # This many frames will be lost, as a port's driver may lose them.
        self.delivered: list[int] = []
        self.play(sound, rate_hz)

    def play(self, sound: ArrayLike, rate_hz: float | None = None) -> None:
        """Play this sound from now on."""
        self._playback = Playback(sound, rate_hz, channels=1)

    def attach(self, chip: Chip) -> None:
        self._chip = chip
        self._next_frame = chip.clock.create_alarm(self._send_frame)
        self._silent_frames = self._waking_frames
        self.delivered = []
        self._playback.rewind()
        chip.rp2040.gpio[self._sck].add_listener(self._clocked)

    def _clocked(self, state: GPIOPinState, _: GPIOPinState) -> None:
        for pio in self._chip.rp2040.pio:
            running = [machine for machine in pio.machines if machine.enabled]
            for machine in running:
                if machine.sideset_base == self._sck and not machine.waiting:
                    pio.stopped = len(running) == 1  # Stopping an idle PIO speeds up the emulator.
                    self._take_over(machine)

    def _take_over(self, machine: StateMachine) -> None:
        machine.waiting = True
        divider = machine.clock_div_int + machine.clock_div_frac / 256
        self._machine = machine
        self._frame_ns = divider * _PIO_CYCLES_PER_CLOCK * _FRAME_CLOCKS * 1e9 / CLOCK_HZ
        self._silent_frames = self._waking_frames
        self._next_frame.schedule(self._frame_ns)

    def _send_frame(self) -> None:
        machine = self._machine
        if not machine.enabled:
            machine.waiting = False
            return
        left = self._slot() if machine.in_base == self._sd else 0
        if self.frames_to_drop:
            self.frames_to_drop -= 1
        else:
            # MicroPython's PIO program pushes both slots. Pacini's pushes the top of the left one.
            kept = machine.push_threshold
            for word in (left, 0) if kept == _SLOT_BITS else (left >> _SLOT_BITS - kept,):
                machine.rx_fifo.push(word)
            self._chip.rp2040.dma.set_dreq(machine.dreq_rx)
        self._next_frame.schedule(self._frame_ns)

    def _slot(self) -> int:
        return self._sample() << _SLOT_BITS - _BITS & 0xFFFFFFFF

    def _sample(self) -> int:
        if not self.plugged:
            self._silent_frames = self._waking_frames
            return 0
        if self._silent_frames:
            self._silent_frames -= 1
            return 0
        (level,) = self._playback.sample(self._chip.seconds)
        self.delivered.append(quantise(level * (1 << _BITS - 1), _BITS))
        return self.delivered[-1]


class BitwiseI2sMicrophone(I2sMicrophone):
    """A microphone that works only through its pins, so that the PIO program really runs.

    It reads WS as SCK rises. After WS has fallen it shifts a sample out as SCK falls, top bit
    first. `slot_clocks` holds the length of every slot.
    """

    def attach(self, chip: Chip) -> None:
        super().attach(chip)
        self.slot_clocks: list[int] = []
        self._right, self._clocks, self._bits = False, 0, 0

    def _clocked(self, state: GPIOPinState, _: GPIOPinState) -> None:
        gpio = self._chip.rp2040.gpio
        if state == GPIOPinState.LOW:
            gpio[self._sd].set_input_value(bool(self._bits >> _SLOT_BITS - 1 & 1))
            self._bits = self._bits << 1 & 0xFFFFFFFF
        elif state == GPIOPinState.HIGH:
            right = gpio[self._sck + 1].value == GPIOPinState.HIGH
            if right != self._right:
                self.slot_clocks.append(self._clocks)
                self._right, self._clocks, self._bits = right, 0, 0 if right else self._slot()
            self._clocks += 1
