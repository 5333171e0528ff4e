"""A Pico that is left to watch a pump. GPIO 16 is high while all is well."""

import json

import pytest

from emulator import Accelerometer, Button, Led, Pico
from pacini.deploy.choices import Choices
from pacini.device.ports import connect
from pacini.device.repl import Repl
from support import live
from support.machines import pump, write

FAIL_SAFE = "alarm=16,alarm_level=0"
START = "import gc, time, pacini_fw\npacini = pacini_fw.load()\n"
POLL = """
while True:
    while result := pacini.poll():
        print(result.json())
    time.sleep_ms(%s)
"""
STUCK = START + "pacini.run(lambda result: result.t > 3 and time.sleep(1000))"
WATCHDOG = Choices(watchdog=True)


class Watched:
    def __init__(
        self, firmware, model, main=None, board="pico", pins=FAIL_SAFE, more=(), **options
    ):
        self.sensor, self.pin = Accelerometer(pump(10) / live.GRAVITY), Led(16)
        files = live.files_for(model, board, pins, **options) | dict(more)
        files |= {"main.py": main} if main else {}
        self.led = Led()
        self.pico = Pico(firmware, self.sensor, self.pin, self.led, Button(), files=files)

    def until(self, healthy, within_s):
        self.pico.run_until(lambda: self.pin.lit == healthy, within_s)

    def break_down(self):
        self.sensor.play(pump(10, wobble=3) / live.GRAVITY)

    @property
    def starts(self):
        return self.pico.usb.received.count(b'"ready"')


@pytest.fixture
def watched(micropython, pump_alarm):
    def healthy(*main, **options):
        board = Watched(micropython, pump_alarm, *main, **options)
        board.until(healthy=True, within_s=6)
        return board

    return healthy


def test_ctrl_c_ends_the_healthy_signal_at_once(watched):
    board = watched()
    board.pico.usb.write(b"\x03")
    board.until(healthy=False, within_s=0.1)


@pytest.mark.parametrize("main", [STUCK, START + POLL % "50"], ids=["a stuck callback", "a loop"])
def test_a_timer_ends_it_when_the_program_never_comes_back(watched, main):
    board = watched(main)
    if main != STUCK:
        board.pico.usb.write(b"\x03")
    board.until(healthy=False, within_s=10)


def test_a_heap_that_the_program_has_filled_does_not_end_the_watch(watched):
    main = f"""{START}
hoard = None
pacini.set_buffer(3000)
def fill(result):
    global hoard
    if result.t > 12: hoard = None
    for size in (4000, 1000, 100, 0) if result.t == 3 else ():
        try:
            while True: hoard = (hoard, bytearray(size) if size else None)
        except MemoryError: pass
pacini.run(fill)
"""
    board = watched(main)
    board.pico.run_for(3)
    board.break_down()
    board.until(healthy=False, within_s=8)
    board.sensor.play(pump(10) / live.GRAVITY)
    board.until(healthy=True, within_s=15)


def test_a_program_that_uses_up_the_stack_gets_no_traceback_from_the_timer(watched):
    main = f"""{START}
def dive(result):
    try:
        dive(result)
    except RuntimeError:
        time.sleep_ms(60)
pacini.run(dive)
"""
    board = watched(main)
    board.pico.run_for(2)
    assert b"Traceback" not in board.pico.usb.received and board.pin.lit


def with_free_heap(micropython, pump_alarm, left):
    main = f"import gc\nhoard = bytearray(gc.mem_free() - {left})\n{START}pacini.run()"
    return Watched(micropython, pump_alarm, main, pins="alarm=16")


@pytest.mark.parametrize("left", [50_000, 100_000])
def test_too_little_heap_to_load_raises_the_alarm(micropython, pump_alarm, left):
    board = with_free_heap(micropython, pump_alarm, left)
    board.pico.run_until(lambda: b"MemoryError" in board.pico.usb.received, 5)
    assert board.pin.lit


def test_an_alarm_watches_in_a_heap_with_no_room_for_teaching(micropython, pump_alarm):
    board = with_free_heap(micropython, pump_alarm, 150_000)
    board.pico.run_until(lambda: b'"watching"' in board.pico.usb.received, 10)
    assert not board.pin.lit and b"memory" not in board.pico.usb.received


def test_a_loop_that_sleeps_700_ms_gets_every_result(watched):
    board = watched(START + POLL % "700")
    board.pico.run_for(3)
    times = [json.loads(line)["t"] for line in board.pico.usb.read().splitlines()]
    assert times[:5] == [2, 2.5, 3, 3.5, 4] and not board.sensor.model.lost


@pytest.mark.parametrize("firmware", ["micropython", "old_micropython"])
def test_a_sleeping_host_stops_nothing(request, firmware, pump_alarm):
    board = Watched(request.getfixturevalue(firmware), pump_alarm)
    board.until(healthy=True, within_s=6)
    board.pico.usb.suspend()
    board.break_down()
    board.until(healthy=False, within_s=8)
    board.pico.usb.resume()
    board.pico.run_for(1.5)
    times = [json.loads(line).get("t") for line in board.pico.usb.read().splitlines()[:-1]]
    assert [t for t in times if t][:12] == [half / 2 for half in range(4, 16)]
    assert not board.sensor.model.lost


def test_where_frames_cannot_be_counted_it_stalls_once_and_goes_on(watched):
    blind = "from pacini_fw import engine\nengine.frame_counter = lambda: (0, 0)\n"
    board = watched(START + blind + "pacini.run()")
    board.pico.usb.suspend()
    board.break_down()
    board.until(healthy=False, within_s=12)
    assert 0 < board.sensor.model.lost < 200


def test_an_unread_answer_loses_no_sample_and_tears_no_line(watched):
    board = watched(START + "pacini.run(lambda result: None)")
    usb = board.pico.usb
    usb.reading = False
    usb.write(b"status\r")
    board.pico.run_for(4)
    usb.reading = True
    board.pico.run_for(1.5)
    messages = [json.loads(line) for line in usb.read().splitlines()[:-1]]
    assert [m["ok"] for m in messages if "ok" in m] == ["status"]
    assert not any(m.get("event") == "lost" for m in messages) and not board.sensor.model.lost


def test_a_number_beyond_a_boards_floats_is_only_refused(watched):
    board = live.Board(watched().pico)
    board.pico.usb.write(b"learn " + b"9" * 40 + b"\r")
    assert board.until("error")["error"].startswith("learning takes from")
    assert board.until("t")["alarm"] is False


def test_flash_refuses_an_alarm_on_a_version_that_can_hang(
    old_micropython, pacini, pump_alarm_file
):
    with Pico(old_micropython).serve() as port:
        assert pacini("flash", pump_alarm_file, "--port", port).refused("1.25.0", "1.26.1")


def test_the_watchdog_restarts_a_board_only_when_no_window_is_judged(watched):
    board = watched(choices=WATCHDOG)
    board.pico.run_for(10)
    assert board.starts == 1
    board.sensor.unplug()
    board.pico.run_until(lambda: board.starts == 2, 18)
    board.sensor.plug()
    board.pico.run_until(lambda: b"the watchdog restarted" in board.pico.usb.received, 1)
    board.until(healthy=True, within_s=9)


def test_the_watchdog_restarts_a_stuck_program(watched):
    board = watched(STUCK, choices=WATCHDOG)
    board.pico.run_until(lambda: board.starts == 2, 11)


def test_the_watchdog_ends_a_healthy_signal_that_outlasts_a_soft_reset(watched):
    """mpremote sends these keys at once, and the reset stops the timer but leaves the pins."""
    board = watched(START + POLL % "50", choices=WATCHDOG)
    for keys in (b"\x03", b"\x01", b"\x04"):
        board.pico.usb.write(keys)
        board.pico.run_for(0.1)
    assert b"soft reboot" in board.pico.usb.received
    board.until(healthy=False, within_s=9)


def test_the_watchdog_lets_a_board_sleep_between_looks(watched):
    board = watched(choices=WATCHDOG, look_s=60)
    board.pico.run_for(70)
    assert board.starts == 1 and [lit for _, lit in board.pin.changes] == [True]


def test_circuitpython_has_the_watchdog_too(circuitpython, pump_alarm):
    pins = "alarm=GP16,alarm_level=0"
    code = {"code.py": STUCK}
    board = Watched(
        circuitpython, pump_alarm, None, "pico-circuitpython", pins, code, choices=WATCHDOG
    )
    board.until(healthy=True, within_s=15)
    board.until(healthy=False, within_s=11)


def test_a_command_pauses_circuitpythons_watchdog(circuitpython):
    """It runs on after a program has crashed, until the command's soft reset."""
    code = """
import microcontroller, watchdog
microcontroller.watchdog.timeout = 8
microcontroller.watchdog.mode = watchdog.WatchDogMode.RESET
raise OSError("crashed")
"""
    pico = Pico(circuitpython, files={"code.py": code})
    pico.run_until(lambda: b"Press any key" in pico.usb.received, 6)
    with pico.serve() as port, connect(port) as transport:
        (repl := Repl(transport)).enter()
        assert repl.value("__import__('time').sleep(9) or 42") == 42


@pytest.mark.parametrize("whose", ["Pacini's", "the user's"])
def test_the_commands_work_while_a_watchdog_runs(watched, pacini, pump_alarm_file, whose):
    if whose == "Pacini's":
        board = watched(choices=WATCHDOG)
    else:
        boot = {"boot.py": "import machine; watchdog = machine.WDT(timeout=2000)"}
        main = (
            START + "import machine; machine.Timer(period=500, callback=lambda _: watchdog.feed())"
        )
        board = watched(main + "\npacini.run()", more=boot)
    with board.pico.serve(real_time=False) as port:
        flashed = pacini(
            "flash", pump_alarm_file, "--port", port, "--pins", FAIL_SAFE, "--smooth", 1
        )
        assert "Self-test passed" in flashed.out, flashed.err
        assert ("keeps its watchdog" in flashed.out) == (whose == "Pacini's")
        assert pacini("examples", "compact", "--port", port).status == 0
    assert (
        board.pico.repl().value("__import__('machine').reset_cause()") == 1
    )  # power, not watchdog


def test_a_replay_and_verify_reach_neither_the_pin_nor_the_program(
    micropython, pump_alarm, pacini, pump_alarm_file, tmp_path
):
    main = f"""{START}from machine import Pin
pacini.run(lambda result: Pin(17, Pin.OUT).value(result.alarm))
"""
    files = live.files_for(pump_alarm, "pico", "alarm=16") | {"main.py": main}
    pins = Led(16), Led(17)
    pico = Pico(micropython, Accelerometer(pump(10) / live.GRAVITY), *pins, files=files)
    pico.run_until(lambda: b"watching" in pico.usb.received, 6)
    fault = write(tmp_path / "data" / "on" / "fault.csv", pump(8, wobble=3))
    with pico.serve() as port:
        assert pacini("monitor", "--replay", fault, "--port", port, "--json").lines[-1]["alarm"]
        assert pacini("verify", pump_alarm_file, fault.parents[1], "--port", port).status == 0
    assert [pin.changes for pin in pins] == [[], []]


def test_a_truncated_model_raises_the_alarm_and_leaves_the_repl(micropython, pump_alarm):
    name = "lib/pacini_fw/model.mpy"
    half = live.files_for(pump_alarm, "pico", "alarm=16")[name][:1500]
    board = Watched(micropython, pump_alarm, pins="alarm=16", more={name: half})
    board.pico.run_until(lambda: b"model.mpy is damaged" in board.pico.usb.received, 3)
    assert board.pin.lit and board.led.lit and board.pico.repl().value("6 * 7") == 42
