"""What the classifier made of one window."""

import json


class Result:
    """`best` is the likeliest class, or None while a band that the model needs is off."""

    def __init__(self, t_ms: int, best: "str | None", percent: int) -> None:
        self.t_ms = t_ms
        self.best = best
        self.label = best
        self.percent = percent

    @property
    def t(self) -> float:
        """The end of the window, in seconds from the first sample."""
        return self.t_ms / 1000

    @property
    def confidence(self) -> float:
        return self.percent / 100

    def json(self, more: str = "") -> str:
        # Numbers are printed from integers: a board's floats hold only seven digits.
        return '{{"t": {}.{:03}, "best": {}, "label": {}, "confidence": {}.{:02}{}}}'.format(
            self.t_ms // 1000,
            self.t_ms % 1000,
            json.dumps(self.best),
            json.dumps(self.label),
            self.percent // 100,
            self.percent % 100,
            more,
        )

    def __repr__(self) -> str:
        return self.json()
