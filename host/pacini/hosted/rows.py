"""The rows that a network reads, measured by the firmware's own code."""

from array import array

import numpy as np
from numpy.typing import NDArray

from pacini_fw.features.rows import RowStream
from pacini_fw.kernels import gate_layout, waking

from ..model.frontend import Frontend, StreamSpec
from .jit import compile_kernels


def rows_of(frontend: Frontend, spec: StreamSpec, counts: NDArray[np.int16]) -> NDArray[np.int16]:
    """A row for each of that stream's hops in `counts`, with all bands on throughout."""
    compile_kernels()
    stream, samples = RowStream(**frontend.arguments(spec)), array("h", counts.tobytes())
    gate, hops = stream.gate, len(samples) // len(spec.channels) // spec.hop_frames
    gate[gate_layout.MOST_HOPS], gate[gate_layout.IS_AWAKE] = hops, True
    stream.attend_to_gate(True)
    stream.reset()
    stream.wake(True)
    waking.listen(samples, 0, len(samples), stream.bank.state, stream.sums, gate, stream.rows)
    return np.frombuffer(stream.rows, np.int16).reshape(hops, gate[gate_layout.ROW_SIZE])
