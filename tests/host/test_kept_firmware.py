"""The compiled firmware is kept between runs, and never outlives its source."""

from dataclasses import replace

import pytest

from pacini.compiler import kept
from pacini.compiler.target import Target

PICO = Target("armv6m", 200_000, left_out=frozenset({"sensors/adc", "sensors/i2s"}))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Builds as a new process would, and returns whether the work had to be done."""
    (tmp_path / "firmware").mkdir()
    monkeypatch.setattr(kept.pacini_fw, "__file__", str(tmp_path / "firmware" / "__init__.py"))
    monkeypatch.setattr(kept, "writable_cache", lambda: tmp_path / "cache")

    def run(target, uses="alarm"):
        calls = []

        @kept.kept
        def build(target, uses):
            calls.append(uses)
            return target.architecture, uses

        kept._digest_of_the_tools.cache_clear()
        assert build(target, uses) == (target.architecture, uses)
        return bool(calls)

    yield run
    kept._digest_of_the_tools.cache_clear()


def test_only_what_changes_the_code_builds_it_again(run):
    assert run(PICO)
    assert not run(replace(PICO, heap_bytes=100_000, version=(1, 25, 0)))
    assert run(PICO, "events")
    assert run(replace(PICO, architecture="rv32imc"))
    assert run(replace(PICO, left_out=frozenset()))


def test_an_edit_of_the_firmware_builds_it_again(run, tmp_path):
    for source in ("LIMIT = 1", "LIMIT = 2"):
        (tmp_path / "firmware" / "limits.py").write_text(source)
        assert run(PICO) and not run(PICO)


def test_a_damaged_cache_is_built_again(run, tmp_path):
    run(PICO)
    (result,) = tmp_path.rglob("output.pkl")
    result.write_bytes(result.read_bytes()[:5])
    assert run(PICO)
