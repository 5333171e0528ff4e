"""Runs tests/board/journal_years.py. `pytest -rP` shows the figures for size and wear."""

from pathlib import Path

import pytest

import pacini_fw
from support import micropython


@pytest.mark.slow
def test_months_of_hours_and_power_cuts_on_littlefs():
    folders = [str(Path(pacini_fw.__file__).parents[1]), str(Path(__file__).parents[1] / "board")]
    said = micropython.run(
        f"import sys; sys.path[:0] = {folders}; import journal_years, run; run.run(journal_years)"
    )
    print(said)
    assert said.splitlines()[-1] == "5 passed"
