import pytest

from emulator import CLOCK_HZ, BoardError, Button, Led, Pico, PowerCutError
from emulator.flash import SECTOR_ERASE_S


def test_the_repl_gives_output_values_and_tracebacks(pico):
    repl = pico.repl()
    assert repl.run("print('two\\nlines')") == "two\nlines\n"
    assert repl.value(f"len({'x' * 3000!r})") == 3000
    with pytest.raises(BoardError, match="ZeroDivisionError"):
        repl.run("1 / 0")


def test_a_busy_program_times_out_and_can_be_stopped(micropython):
    pico = Pico(micropython, files={"main.py": "n = 0\nwhile True: n += 1"})
    pico.run_for(0.05)
    assert pico.repl().value("n") > 0
    with pytest.raises(TimeoutError):
        pico.repl().run("while True: pass", within_s=0.01)
    assert pico.repl().value("6 * 7") == 42


def test_cycles_tell_work_from_sleep(pico):
    repl = pico.repl()
    start = pico.cycles
    repl.run("import time; time.sleep(2)")
    woken = pico.cycles
    repl.run("for i in range(2000): i // 7")
    asleep, working = woken - start, pico.cycles - woken
    assert asleep.idle == pytest.approx(2 * CLOCK_HZ, rel=0.01)
    assert working.busy > 1e6
    assert 0 <= working.idle < working.busy / 100


def test_files_go_in_come_out_and_outlive_the_power(micropython):
    pico = Pico(micropython, files={"lib/deep/answer.py": "value = 42"})
    pico.repl().run("""
        from deep.answer import value
        with open('note', 'w') as file: file.write(str(value))
    """)
    pico.power_cycle()
    assert pico.repl().value("'value' in globals(), open('note').read()") == (False, "42")
    assert pico.files() == {"lib/deep/answer.py": b"value = 42", "note": b"42"}
    pico.load({"other": b"\x00"})
    assert pico.repl().value("__import__('os').listdir()") == ["other"]


@pytest.mark.parametrize("reset", ["machine.reset()", "machine.WDT(timeout=100)"])
def test_a_hard_reset_runs_main_again_once(micropython, reset):
    pico = Pico(micropython, files={"main.py": "with open('boots', 'a') as f: f.write('x')"})
    pico.run_for(0.5)
    pico.repl().start(f"import machine, time; time.sleep_ms(5); {reset}")
    pico.run_for(20)
    assert pico.repl().value("open('boots').read()") == "xx"


def test_an_erase_takes_its_time_with_interrupts_masked(pico):
    repl = pico.repl()
    repl.run("""
        import machine, rp2, time
        ticks = []
        timer = machine.Timer(period=5, callback=lambda _: ticks.append(time.ticks_us()))
        time.sleep_ms(20)
        rp2.Flash().ioctl(6, 100)
        time.sleep_ms(20)
        timer.deinit()
    """)
    longest_us = repl.value("max(b - a for a, b in zip(ticks, ticks[1:]))")
    assert pico.flash.erases == 1
    assert longest_us / 1e6 == pytest.approx(SECTOR_ERASE_S, abs=0.006)


@pytest.mark.parametrize(
    ("after_writes", "left"),
    [(0, b"\xff" * 2048 + b"o" * 2048), (2, b"n" * 384 + b"\xff" * 3712)],
    ids=["erase", "program"],
)
def test_a_power_cut_leaves_a_write_half_done(pico, after_writes, left):
    repl = pico.repl()
    repl.run("import rp2; rp2.Flash().writeblocks(100, b'o' * 4096)")
    pico.flash.cut_power(after_writes)
    with pytest.raises(PowerCutError):
        repl.run("rp2.Flash().writeblocks(100, b'n' * 4096)")
    assert not pico.powered
    pico.power_cycle()
    repl = pico.repl()
    repl.run("import rp2; block = bytearray(4096); rp2.Flash().readblocks(100, block)")
    assert repl.value("bytes(block)") == left


@pytest.mark.parametrize("bounces", [0, 3])
def test_the_button_pulls_its_pin_low(micropython, bounces):
    button = Button(15, bounces)
    pico = Pico(micropython, button)
    repl = pico.repl()
    repl.run("""
        from machine import Pin
        pin, levels = Pin(15, Pin.IN, Pin.PULL_UP), []
        pin.irq(lambda pin: levels.append(pin()), Pin.IRQ_FALLING | Pin.IRQ_RISING)
    """)
    button.press(for_s=0.1)
    pico.run_for(0.05)
    assert repl.value("pin()") == 0
    pico.run_for(0.1)
    assert repl.value("levels") == [0, 1] * (1 + 2 * bounces)


def test_the_led_is_watched(micropython):
    led = Led()
    Pico(micropython, led).repl().run("""
        import machine, time
        led = machine.Pin('LED', machine.Pin.OUT)
        led.on(); time.sleep_ms(250); led.off(); led.on()
    """)
    times, states = zip(*led.changes, strict=True)
    assert states == (True, False, True)
    assert times[1] - times[0] == pytest.approx(0.25, abs=0.002)
    assert led.lit
