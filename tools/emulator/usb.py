"""The computer at the other end of the USB cable."""

from functools import partial

from rp2040py.peripherals import usb
from rp2040py.usb.cdc import USBCDC

from .chip import Chip

_USB_PAGE = 0x50110
_FRAME_NS = 1e6
_IDLE_BEFORE_SUSPEND_S = 0.003


class UsbHost:
    """The board's serial port as a host's driver sees it.

    `opened` is DTR. The board's output is fetched only while the port is open and `reading`.
    """

    def __init__(self) -> None:
        self.opened = True
        self.reading = True
        self.backed_up = False  # This is true while a client leaves its buffers full.
        self.received = bytearray()
        self._unsent = bytearray()

    def attach(self, chip: Chip) -> None:
        self._chip = chip
        self._controller = _Controller(chip)
        self._cdc = USBCDC(self._controller)
        self._cdc.on_device_connected = self._configured
        self._cdc.on_serial_data = self._receive
        self._controller.on_endpoint_read = self._offer
        self._controller.on_reset = self._disconnected
        self._disconnected()

    def write(self, data: bytes) -> None:
        """Queue bytes for the board, which takes them as it runs."""
        self._unsent += data

    def read(self) -> bytes:
        """What has come since the last read."""
        data = bytes(self.received)
        del self.received[: len(data)]
        return data

    def suspend(self) -> None:
        """Fall silent with the port still open, as when the computer sleeps or its cable is out."""
        self.reading = False
        self._controller.stop_frames()
        self._chip.after(_IDLE_BEFORE_SUSPEND_S, partial(self._controller.flag, usb.SIE_SUSPENDED))

    def resume(self) -> None:
        """Wake up, and read again."""
        self.reading = True
        self._controller.flag(usb.SIE_RESUME)
        self._controller.start_frame()

    def poll(self) -> None:
        """Tell the board what has changed on this side. Called between the chip's steps."""
        if not self.enumerated:
            return
        if self._cdc.dtr != self.opened:
            self._cdc.set_control_lines(dtr=self.opened, rts=self.opened)
        fetching = self.opened and self.reading and not self.backed_up
        self._controller.hold(None if fetching else self._cdc._in_endpoint)
        self._send()

    def _configured(self) -> None:
        self.enumerated = True
        self.poll()

    def _disconnected(self) -> None:
        self._cdc._on_controller_reset()
        self._controller.held_packet = None
        self.enumerated = False
        self._room = 0

    def _receive(self, data: bytes | bytearray) -> None:
        self.received += data
        self._chip.end_step()

    def _offer(self, endpoint: int, size: int) -> None:
        """Note that the board can take a packet. rp2040py's empty packets would keep it awake."""
        if endpoint == self._cdc._out_endpoint:
            self._room = size
            self._send()

    def _send(self) -> None:
        if self.enumerated and self._room and self._unsent:
            packet = self._unsent[: self._room]
            del self._unsent[: len(packet)]
            self._room = 0
            self._controller.endpoint_read_done(self._cdc._out_endpoint, packet)


class _Controller(usb.RPUSBController):
    """Adds start-of-frame interrupts, and packets that the host leaves unfetched."""

    def __init__(self, chip: Chip) -> None:
        super().__init__(chip.rp2040, "USB")
        chip.rp2040.usb_ctrl = chip.rp2040.peripherals[_USB_PAGE] = self
        self.held_packet: tuple[int, int] | None = None
        self._held_register: int | None = None
        self._frame_awaited = False
        self._next_frame = chip.clock.create_alarm(self.start_frame)
        self.start_frame()

    def hold(self, endpoint: int | None) -> None:
        """Stop fetching from an IN endpoint; or, given none, fetch again."""
        if endpoint is not None:
            self._held_register = usb.EP0_IN_BUFFER_CONTROL + 8 * endpoint
            return
        packet, self.held_packet, self._held_register = self.held_packet, None, None
        if packet:
            self.dpram_updated(*packet)

    def stop_frames(self) -> None:
        self._next_frame.cancel()

    def flag(self, status: int) -> None:
        self._sie_status |= status
        self._sie_status_updated()

    def dpram_updated(self, offset: int, value: int) -> None:
        if offset == self._held_register:
            self.held_packet = offset, value
        else:
            super().dpram_updated(offset, value)

    def read_uint32(self, offset: int) -> int:
        if offset == usb.SOF_RD:
            self._int_raw &= ~usb.INTR_DEV_SOF
            self.check_interrupts()
        return super().read_uint32(offset)

    def write_uint32(self, offset: int, value: int) -> None:
        self._frame_awaited |= offset == usb.INTE
        # rp2040py never clears this flag.
        if offset == usb.SIE_STATUS and self.raw_write_value & usb.SIE_SUSPENDED:
            self._sie_status &= ~usb.SIE_SUSPENDED
            self._sie_status_updated()
        super().write_uint32(offset, value)

    def start_frame(self) -> None:
        """Start a USB frame. MicroPython holds back its output for 16 frames after the port opens.

        Frames that arrive while the core is busy would fill TinyUSB's event queue and hang the
        port. Emulated clients start work within those 16 ms, so a busy core gets only frames it
        asked for.
        """
        self._sof_frame_number += 1
        welcome = self._frame_awaited or self.rp2040.core.waiting
        if welcome and self._int_enable & usb.INTR_DEV_SOF:
            self._int_raw |= usb.INTR_DEV_SOF
            self.check_interrupts()
        self._frame_awaited = False
        self._next_frame.schedule(_FRAME_NS)
