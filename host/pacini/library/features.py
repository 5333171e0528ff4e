"""The board's feature extractor as a scikit-learn transformer."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..errors import PaciniError
from ..hosted import runner
from ..model.frontend import Averaging, FeatureSet, Frontend
from ..recordings.channels import match
from ..recordings.clips import clip_of, in_counts
from ..recordings.recording import Take
from ..training.featuresets import build_catalogue
from ..training.histogram import fit_histograms
from ..training.inputs import choose_inputs
from ..training.options import TrainOptions
from .recordings import from_array
from .windows import Place

_LENGTH_TOLERANCE = 0.05


@dataclass(eq=False, repr=False)
class Features(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A row of the board's own integer features for each window.

    `X` comes from `cut_windows`. Given `rate_hz`, it may instead be an array of windows, frames
    and channels; each window is then filtered from rest. `additions` adds eight band-pass bands
    to the default set. The other parameters are as in `TrainOptions`.
    """

    features: FeatureSet = "default"
    _: KW_ONLY
    bands: int | None = None
    bins: int = 20
    additions: bool = True
    offset: bool = False
    averaging: Averaging = "sum"
    rate_hz: float | None = None

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        """Choose the channels, their scales and any histogram's bins."""
        windows = self._windows(X)
        options = replace(windows[0].cut, features=self.features, bands=self.bands, bins=self.bins)
        options = replace(options, offset=self.offset, averaging=self.averaging)
        options = replace(options, lean=not self.additions)
        takes = {id(window.take): window.take for window in windows}
        catalogue = build_catalogue(*choose_inputs(list(takes.values()), options), options)
        self.frontend_ = frontend = catalogue.frontend
        if self.features == "eco":
            self.frontend_ = fit_histograms(frontend, _measure(frontend, windows))
        self.columns_ = catalogue.groups["chosen"] + catalogue.groups["additions"]
        self.taught_ = catalogue.groups["taught"]
        return self

    def transform(self, X: Iterable[Any]) -> NDArray[np.int32]:
        """A row for each window, with the columns that `get_feature_names_out` names."""
        return self.measure(X)[:, self.columns_]

    def measure(self, X: Iterable[Any]) -> NDArray[np.int32]:
        """A row of all the features for each window. `transform` keeps only the `columns_`."""
        check_is_fitted(self)
        return _measure(self.frontend_, self._windows(X))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The name of each column that `transform` gives."""
        check_is_fitted(self)
        return np.array(self.frontend_.feature_names(), object)[self.columns_]

    def _windows(self, X: Iterable[Any]) -> list[Place]:
        windows = [one if isinstance(one, Place) else self._window_of(one) for one in X]
        if not windows:
            raise PaciniError("There are no windows to measure.")
        return windows

    def _window_of(self, samples: Any) -> Place:
        if not self.rate_hz or not np.ndim(samples):
            raise PaciniError(
                "Features takes the X of cut_windows(recordings); or, with rate_hz, "
                "an array of windows, frames and channels."
            )
        take = from_array(samples, self.rate_hz, name="A window")
        return Place(take, 0, TrainOptions(window_s=take.recordings[0].seconds))


def _measure(frontend: Frontend, windows: list[Place]) -> NDArray[np.int32]:
    """A row for each window, with its filters run from the start of its recording."""
    by_take = defaultdict(list)
    for row, window in enumerate(windows):
        if abs((window.cut.window_s or 0) / frontend.window_s - 1) > _LENGTH_TOLERANCE:
            raise PaciniError(
                f"These windows last {window.cut.window_s:g} s, and the features were fitted to "
                f"{frontend.window_s:g} s. Cut them alike."
            )
        by_take[id(window.take)].append(row)
    values = np.empty((len(windows), len(frontend.feature_names())), np.int32)
    for rows in by_take.values():
        starts_s = [windows[row].start_s for row in rows]
        values[rows] = _measure_at(frontend, windows[rows[0]].take, starts_s)
    return values


def _measure_at(frontend: Frontend, take: Take, starts_s: list[float]) -> NDArray[np.int32]:
    """Measure the windows at these times. One that starts within a hop needs a shifted pass."""
    inputs = runner.inputs_of(frontend)
    clip = clip_of(take, inputs, frontend.hops)
    matched = match(take, [wanted.channels for wanted in inputs])
    sensors = [(in_counts(r, i)[0], i.hop_frames) for r, i in zip(matched, inputs, strict=True)]
    # Time is counted in the slowest sensor's frames.
    hop = inputs[0].hop_frames
    frames = min(len(counts) * hop // size for counts, size in sensors)
    starts = np.rint(np.array(starts_s) / clip.hop_s * hop).astype(int)
    numbers, lags = np.divmod(np.minimum(starts, frames - frontend.hops * hop), hop)
    values = np.empty((len(starts), len(frontend.feature_names())), np.int32)
    for lag in np.unique(lags):
        own = lags == lag
        hops = numbers[own].max() + frontend.hops
        later = tuple(
            counts[lag * size // hop :][: hops * size].reshape(hops, size, -1)
            for counts, size in sensors
        )
        values[own] = runner.extract(frontend, replace(clip, counts=later))[numbers[own]]
    return values
