"""The MQTT example on MicroPython, with micropython-lib's client and Mosquitto on loopback.

`make setup` installs both. The virtual board has no sensor, so it is replayed to.
"""

import json
import queue
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import jinja2
import pytest
from serial import Serial

from pacini.cli import demo_data
from pacini.cli.flash import flash
from pacini.device.virtual import virtual_board
from support import live
from support.machines import pump, write
from support.own_program import copy_to, example

MOSQUITTO, UMQTT = Path(sys.prefix, "mosquitto"), Path(sys.prefix, "umqtt", "simple.py")
HOST, USER, PASSWORD = "127.0.0.1", "fan", "Kennwört"
STATE, AVAILABILITY = "pacini-fan/state", "pacini-fan/availability"
LABEL = 'Lüfter/# "{{ 6 * 7 }}"'
# The unix port has no radio: this one takes a moment to join. As on an ESP32, it finds no memory
# if it is first switched on after the model has grown the heap.
NETWORK = """
import sys, time
STA_IF = 0
class WLAN:
    asked_at, is_on = None, False
    def __init__(self, interface): pass
    def active(self, on):
        if not WLAN.is_on and "pacini_fw.engine" in sys.modules:
            raise OSError("WiFi Out of Memory")
        WLAN.is_on = on
    def connect(self, name, key):
        assert self.is_on and (name, key) == ("home", "key")
        WLAN.asked_at = time.ticks_ms()
    def isconnected(self):
        return WLAN.asked_at is not None and time.ticks_diff(time.ticks_ms(), WLAN.asked_at) > 150
"""


class Broker:
    """Mosquitto, which keeps nothing through a restart."""

    def __init__(self, folder):
        with socket.create_server((HOST, 0)) as free:
            self.port = free.getsockname()[1]
        self._running, self._config = ExitStack(), folder / "mosquitto.conf"
        users = folder / "users"
        add_user = [MOSQUITTO / "bin" / "mosquitto_passwd", "-b", "-c", users, USER, PASSWORD]
        subprocess.run(add_user, check=True, capture_output=True)
        # Started by root, it would become a user who cannot read that file.
        self._config.write_text(f"listener {self.port} {HOST}\npassword_file {users}\nuser root\n")

    def start(self):
        log = self._run("sbin/mosquitto", "-c", self._config)
        while "running" not in log.get(timeout=20):
            pass

    def stop(self):
        self._running.close()

    def subscribe(self):
        """A function that reads on until `topic` has a payload that is `wanted`, and gives it."""
        login = "-h", HOST, "-p", self.port, "-u", USER, "-P", PASSWORD
        lines, latest = self._run("bin/mosquitto_sub", *login, "-t", "#", "-v"), {}

        def until(topic, wanted):
            deadline = time.monotonic() + 70
            while not (topic in latest and wanted(latest[topic])):
                heard, _, payload = lines.get(timeout=deadline - time.monotonic()).partition(" ")
                latest[heard] = payload.strip()
            return latest[topic]

        return until

    def _run(self, program, *arguments):
        process = subprocess.Popen(
            [MOSQUITTO / program, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self._running.callback(process.wait)
        self._running.callback(process.kill)
        lines = queue.Queue()
        threading.Thread(target=lambda: list(map(lines.put, process.stdout)), daemon=True).start()
        return lines


@pytest.fixture
def broker(tmp_path):
    broker = Broker(tmp_path)
    yield broker
    broker.stop()


def shown(component, until, key="", **changes):
    """What Home Assistant would make of an entity. It renders templates with Jinja too."""
    config = json.loads(
        until(f"homeassistant/{component}/pacini-fan/{key and key + '/'}config", bool)
    )
    assert (key or component) in config["unique_id"]
    assert config["device"]["identifiers"] == ["pacini-fan"]
    until(config["availability_topic"], "online".__eq__)
    state = json.loads(until(config["state_topic"], bool)) | changes
    return jinja2.Template(config["value_template"]).render(value_json=state)


def umqtt_near_its_last_packet_number():
    """The client, as it is after two weeks of states on one connection."""
    source = UMQTT.read_text()
    assert source.count("self.pid = 0") == 1
    return source.replace("self.pid = 0", "self.pid = 65534")


def install(model_file, port, broker):
    flash(model_file, port)
    settings = {"id": "fan", "wifi": ["home", "key"], "broker": HOST, "port": broker.port}
    files = {
        "main.py": example("home_assistant"),
        "mqtt.json": json.dumps(settings | {"user": USER, "password": PASSWORD}),
        "lib/umqtt/simple.py": umqtt_near_its_last_packet_number(),
        "network.py": NETWORK,
    }
    copy_to(port, files)


def is_labelled(label):
    return lambda payload: json.loads(payload)["label"] == label


def test_it_is_discovered_and_followed_through_a_lost_connection(
    pacini, model_file, fan, broker, tmp_path
):
    grinding = tmp_path / "grinding.csv"
    demo_data.write_csv(grinding, live.GRAVITY * live.shaking(demo_data.State(60, 3, 0), 10))
    with virtual_board(tmp_path / "board") as port:
        install(model_file, port, broker)

        def play(state, *command):
            take = grinding if state == "grinding" else fan / "test" / state / "take1.csv"
            done = pacini(*command, "--port", port, "--replay", take)
            assert done.status == 0, done.err

        play("slow", "monitor")  # with no broker yet
        broker.start()
        until = broker.subscribe()
        assert (shown("sensor", until), shown("binary_sensor", until)) == ("slow", "OFF")
        assert shown("binary_sensor", until, alarm=True) == "ON"
        assert json.loads(until(STATE, bool))["why"] is None

        play("fast", "monitor")
        until(STATE, is_labelled("fast"))
        broker.stop()
        broker.start()
        play("grinding", "teach", LABEL)
        play("grinding", "monitor")
        broker.subscribe()(STATE, is_labelled(LABEL))

        # As when Home Assistant restarts: the broker alone must tell it everything.
        until = broker.subscribe()
        assert shown("sensor", until) == LABEL
    until(AVAILABILITY, "offline".__eq__)  # its power is off


def test_an_alarm_shows_its_quantities_and_is_unavailable_once_stopped(
    pacini, pump_alarm_file, broker, tmp_path
):
    broker.start()
    with virtual_board(tmp_path / "board") as port:
        install(pump_alarm_file, port, broker)
        assert pacini("monitor", "--port", port, "--replay", write(tmp_path / "a.csv", pump(9))).out
        until = broker.subscribe()
        until("pacini-fan/measures", lambda payload: json.loads(payload)["trend"])
        keys = "rms_g", "velocity_mm_s", "dominant_hz"
        found = [float(shown("sensor", until, key)) for key in keys]
        assert found == pytest.approx([0.0294, 1.97, 23], rel=0.06)
        assert 0 < float(shown("sensor", until, "trend")) < 0.8
        assert shown("binary_sensor", until, "warning") == "OFF"
        with Serial(port) as cable:
            cable.write(b"\x03")
            began = time.monotonic()
            until(AVAILABILITY, "offline".__eq__)
            assert time.monotonic() - began < 50  # The broker's own patience is 90 s.
