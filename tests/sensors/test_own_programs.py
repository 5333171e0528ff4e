"""Callbacks and `async for`, with a LIS3DH and a button. tests/pico has programs that block."""

import numpy as np
import pytest

from pacini.device.repl import BoardError
from support import live
from support.own_program import run_for

START = """
import asyncio, pacini_fw
pacini = pacini_fw.load()
results, events = [], []
on_result, on_event = lambda result: results.append(result.json()), events.append

async def main(pause_s=0):
    async for result in pacini.results(on_event):
        on_result(result)
        await asyncio.sleep(pause_s)
"""
LOOPS = ["pacini.run(on_result, on_event)", "asyncio.run(main())"]


@pytest.fixture
def repl(slow_fan):
    yield slow_fan
    slow_fan.run("names['pacini'].forget(None)")


def given(repl):
    return repl.value("[__import__('json').loads(line) for line in names['results']]")


@pytest.mark.parametrize("loop", LOOPS)
def test_the_program_gets_all_that_the_console_prints(wired, repl, loop):
    chip = wired.chip
    script = {
        3: lambda: setattr(wired, "pressed", True),
        3.15: lambda: setattr(wired, "pressed", False),
        15: lambda: setattr(wired, "chip", None),
        16: lambda: setattr(wired, "chip", chip),
    }
    run = run_for(20.3, START + loop, wired, repl, script)
    assert given(repl) == run.results
    assert [result["t"] for result in run.results[:26]] == list(np.arange(2, 15, 0.5))
    assert repl.value("names['events']") == run.events
    names = [event["event"] for event in run.events]
    assert names == ["teaching", "taught", "unplugged", "plugged"] and run.results[-1]["t"] > 19


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize("callback", ["on_result", "on_event"])
def test_an_exception_in_a_callback_reaches_the_user(wired, repl, loop, callback):
    source = f"{START}{callback} = lambda _: int('mine')\npacini.teach('a', wait=False)\n{loop}"
    with pytest.raises(BoardError, match="ValueError: invalid syntax for integer"):
        run_for(5, source, wired, repl)


@pytest.mark.parametrize("loop", LOOPS)
def test_a_result_that_finds_no_memory_comes_later(wired, repl, loop):
    source = f"""{START}
make, failures = pacini.pipeline.result, [1 << 24] * 3
pacini.pipeline.result = lambda *age: bytearray(failures.pop()) if failures else make(*age)
{loop}"""
    run_for(3.3, source, wired, repl)
    assert [result["t"] for result in given(repl)] == [2, 2.5, 3]


@pytest.mark.parametrize("loop", LOOPS)
def test_an_async_callback_is_refused_since_it_would_never_run(wired, repl, loop):
    source = f"{START}async def on_event(_): pass\npacini.teach('a', wait=False)\n{loop}"
    with pytest.raises(BoardError, match="a callback cannot be async"):
        run_for(5, source, wired, repl)


@pytest.mark.parametrize("loop", LOOPS)
def test_the_sensor_rests_after_an_exception_and_the_program_can_go_on(wired, repl, loop):
    source = f"""{START}
on_event = lambda event: 1 / 0
pacini.report({{"event": "mine"}})
try:
    {loop}
except ZeroDivisionError:
    print("steady" if pacini.sampler.steady else "resting")
{loop}
"""
    run = run_for(4, source, wired, repl)
    assert run.said == ["resting"] and given(repl) == run.results != []


def test_a_new_event_loop_is_served_too(wired, repl):
    run_for(3, START + LOOPS[1], wired, repl)
    again = "asyncio.new_event_loop(); asyncio.run(main())"
    repl.run(f"timed.run({again!r}, 2000, names)")
    assert [result["t"] for result in given(repl)][:6] == [2, 2.5, 3, 3.5, 4, 4.5]


def test_results_wait_for_a_slow_loop_and_the_oldest_of_too_many_are_counted(wired, repl):
    run = run_for(45.3, START + "asyncio.run(main(40.2))", wired, repl)
    assert not run.events and len(run.results) == 87
    # Eighty came during the first pause, and sixty-four were kept.
    assert given(repl) == [run.results[0], run.results[17]]
    assert repl.value("names['pacini'].status()['unread']") == 16 + 5


def test_loading_everything_leaves_the_sensor_at_rest(wired):
    """Or it would overflow while the program sets up its network."""
    chip = wired.fit_lis3dh(live.shaking("slow"))
    with wired.repl() as repl:
        repl.run("import pacini_fw; pacini = pacini_fw.load(); pacini.load_all()")
        assert not chip.measuring
        repl.run("pacini.poll()")
        assert chip.measuring
