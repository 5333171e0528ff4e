"""A network is tried for states where it may help, and is kept only where it wins."""

import pytest
from pydantic import ValidationError

from pacini import PaciniError, TrainOptions, evaluate, from_array, train
from pacini.deploy.footprint import MisfitError
from pacini.jobs import networks as trials
from pacini.jobs.train import shrink
from pacini.model import Model
from pacini.training import tuning
from support import networks
from support.happenings import MOTION_HZ


def takes(seeds, seconds=12):
    named = {"channels": list("xyz"), "unit": "m/s2"}
    return [
        from_array(networks.pulses(name, seconds, seed), MOTION_HZ, name, **named)
        for seed in seeds
        for name in ("swelling", "fading")
    ]


def test_the_network_wins_where_only_the_order_tells_states_apart(pulsing):
    assert pulsing.model.classifier == "network" and pulsing.contest.is_won
    later = takes([90, 91])
    assert evaluate(pulsing.model, later).confusion.label_accuracy > 0.9
    assert evaluate(pulsing.model, later, classifier="knn").confusion.label_accuracy < 0.9


def test_a_network_that_loses_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "LEARNING_RATE", 0)
    done = networks.trained(networks.write_pulses(tmp_path))
    assert not done.contest.is_won and not done.model.network
    assert done.contest.in_words() in done.summary()


def test_a_few_recordings_do_not_wait_for_a_network(monkeypatch):
    monkeypatch.setattr(trials, "Fitter", None)
    assert not train(takes([0, 1])).model.network


def test_a_seed_gives_one_network(monkeypatch):
    monkeypatch.setattr(tuning, "MOTION_STEPS", (10, 10))
    options = (TrainOptions(classifier="network", seed=seed) for seed in (1, 1, 2))
    first, again, other = (train(takes([0, 1], 6), one).model for one in options)
    assert first == again and first.network != other.network


def test_a_budget_leaves_it_fewer_bands(pulsing, monkeypatch):
    monkeypatch.setattr(tuning, "MOTION_STEPS", (10, 10))
    whole, later = pulsing.model.network, takes([90])
    budget = 0.95 * whole.cost
    model = train(takes([0, 1], 6), TrainOptions(classifier="network", budget=budget)).model
    assert model.network.bands < whole.bands
    assert model.network.cost < evaluate(model, later).cost <= budget


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"window_s": 0.3}, "the window is too short"),
        ({"budget": 5000}, "--budget is too small"),
        ({"features": "f", "bands": 4}, "not those of --features"),
    ],
)
def test_a_network_that_cannot_be_is_refused_with_the_reason(options, words):
    with pytest.raises(PaciniError, match=words):
        train(takes([0, 1], 6), TrainOptions(classifier="network", **options))


def test_a_board_with_no_room_for_it_gets_the_runner_up(pulsing):
    done = shrink(pulsing, lambda model: MisfitError("No.", False) if model.network else None)
    assert done.model.classifier != "network" and not done.model.network
    assert done.right < pulsing.right


@pytest.mark.parametrize(
    "spoil",
    [
        lambda network: network["inputs"].pop(),
        lambda network: network["inputs"][0].__setitem__(0, 99),
        lambda network: network["convolutions"][1]["weights"][0].pop(),
        lambda network: network["convolutions"][0]["weights"][0].__setitem__(0, 64),
        lambda network: network["scores"]["biases"].pop(),
        lambda network: network.update(pooled=200),
        lambda network: network.update(lengths=[5, 5]),
    ],
)
def test_a_network_that_would_overrun_its_arrays_does_not_open(pulsing, spoil):
    fields = pulsing.model.model_dump(mode="json")
    assert Model.model_validate(fields) == pulsing.model
    spoil(fields["network"])
    with pytest.raises(ValidationError):
        Model.model_validate(fields)
