"""A network as the firmware's Listener takes it."""

from array import array
from itertools import chain

from pacini_fw.kernels import network_layout as layout

from .frontend import Frontend
from .network import Layer, NetworkSpec
from .tables import Tables


def listener_tables(frontend: Frontend, network: NetworkSpec, other: int) -> Tables:
    """The keyword arguments of the Listener. `other` is the number of that class, or else -1."""
    gate = network.rows.gate
    assert gate
    timing = {"most_hops": network.step_rows, "quiet_hops": network.window_rows}
    rows = network.rows.model_copy(update={"gate": gate.model_copy(update=timing)})
    weights = [_packed(one) for one in (*network.convolutions, network.scores)]
    return frontend.arguments(rows) | {
        "net": _state(network, other, list(map(len, weights))),
        "weights": array("i", chain(*weights)),
        "sleeps": network.sleeps,
    }


def _state(network: NetworkSpec, other: int, weight_words: list[int]) -> "array[int]":
    """The state's array, with its settings and records filled in."""
    convolutions, classes = network.convolutions, len(network.scores.biases)
    widths = [len(network.inputs), *(len(one.biases) for one in convolutions)]
    widths += [2 * widths[-1], classes + -classes % layout.GROUP]
    # The pool and the queue of scores have records like the layers', but no weights.
    passive = Layer(taps=1, stride=1, shift=0, biases=(), weights=())
    pool = passive.model_copy(update={"taps": network.pooled})
    layers, sizes = [*convolutions, pool, network.scores, passive], [*weight_words, 0]
    sizes.insert(len(convolutions), 0)

    net = [0] * layout.INPUTS + [int(field) for one in network.inputs for field in (*one, 0)]
    net[layout.CLASSES], net[layout.OTHER], net[layout.LAYERS] = classes, other, len(net)
    net[layout.POOL] = len(net) + len(convolutions) * layout.LAYER_SIZE
    end = len(net) + len(layers) * layout.LAYER_SIZE
    for number, (layer, width) in enumerate(zip(layers, widths, strict=True)):
        queue, end = end, end + layer.taps * width
        fields = {
            layout.WIDTH: width,
            layout.QUEUE: queue,
            layout.END: end,
            layout.NEXT: queue,
            layout.STRIDE: layer.stride * width,
            layout.SHIFT: layer.shift,
            layout.WEIGHTS: sum(sizes[:number]),
            layout.LOWEST: -layout.MOST_VALUE if layer is network.scores else 0,
        }
        net += map(fields.__getitem__, range(layout.LAYER_SIZE))
    net[layout.LISTED] = end
    longest = max(len(one.weights[0]) for one in (*convolutions, network.scores))
    return array("i", net + [0] * (end + longest - len(net)))


def _packed(layer: Layer) -> list[int]:
    """A layer's biases and weights, in whole groups of outputs."""
    spare = -len(layer.biases) % layout.GROUP
    biases = layer.biases + (0,) * spare
    rows = layer.weights + ((0,) * len(layer.weights[0]),) * spare
    words: list[int] = []
    for first in range(0, len(rows), layout.GROUP):
        words += biases[first : first + layout.GROUP]
        for group in zip(*rows[first : first + layout.GROUP], strict=True):
            raised = (weight + layout.WEIGHT_BIAS for weight in group)
            words.append(sum(one << at * layout.WEIGHT_BITS for at, one in enumerate(raised)))
    return words
