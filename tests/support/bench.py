"""A model of a chip on a clock that the test moves, behind the methods of a `busio.I2C`."""

import struct


class I2cBench:
    def __init__(self, model, frames, rate_hz=None, address=None, clock_error=0.0):
        self.now_s = 0.0
        self.address = address or model.addresses[0]
        playback = model.playback_of(frames, rate_hz)
        self.sensor = model(lambda: self.now_s, playback, self.address, clock_error)
        self.wait(model.boot_s)

    def wait(self, seconds):
        self.now_s += seconds + 1e-9

    def try_lock(self):
        return True

    def unlock(self):
        pass

    def writeto(self, address, data, start=0, end=None):
        if not (self.sensor.select(address) and all(map(self.sensor.write, data[start:end]))):
            raise OSError("no answer")

    def readfrom_into(self, address, buffer, start=0, end=None):
        if not self.sensor.select(address):
            raise OSError("no answer")
        buffer[start:end] = bytes(self.sensor.read() for _ in buffer[start:end])

    def writeto_then_readfrom(self, address, sent, buffer, **spans):
        self.writeto(address, sent, spans.get("out_start", 0), spans.get("out_end"))
        self.readfrom_into(address, buffer, spans.get("in_start", 0), spans.get("in_end"))

    def set(self, register, *values):
        self.writeto(self.address, bytes([register, *values]))

    def get(self, register, size=1):
        buffer = bytearray(size)
        self.set(register)
        self.readfrom_into(self.address, buffer)
        self.wait(1e-5)  # No bus starts its next transfer sooner.
        return bytes(buffer)

    def unpack(self, register, layout):
        return struct.unpack(layout, self.get(register, struct.calcsize(layout)))
