"""Show a machine's state and its alarm in Home Assistant, which finds the board through MQTT.

An alarm also shows its warning, its trend and an accelerometer's quantities. Flash a model of
states or an alarm, and run `mpremote mip install umqtt.simple`. Copy this as main.py, and your
settings as mqtt.json:

    {"id": "fan", "wifi": ["NETWORK", "PASSWORD"],
     "broker": "ADDRESS", "port": 1883, "user": "NAME", "password": "PASSWORD"}

`id` is yours to choose, of ASCII letters, digits, _ and -. `port` is optional, and so are
`user` and `password` together.
"""

import asyncio
import json
import time

import network
from umqtt.simple import MQTTClient, MQTTException

import pacini_fw

with open("mqtt.json") as file:
    SETTINGS = json.load(file)
BROKER = SETTINGS["broker"], SETTINGS.get("port", 1883)
ID = "pacini-" + SETTINGS["id"]
STATE, MEASURES, AVAILABILITY = ID + "/state", ID + "/measures", ID + "/availability"
PATIENCE_S = 3
REPEAT_S = 20  # An unchanged state is sent this often, so each end knows that the other is there.
# umqtt raises IndexError or AssertionError if the connection closes in the middle of an answer.
FAILURES = OSError, asyncio.TimeoutError, MQTTException, IndexError, AssertionError

# A label can hold any text, so it goes only into the state's JSON, never a topic or a template.
ENTITIES = {
    "sensor": {"name": "State", "value_template": "{{ value_json.label }}"},
    "binary_sensor": {
        "name": "Alarm",
        "device_class": "problem",
        "value_template": "{{ 'ON' if value_json.alarm else 'OFF' }}",
        # The alarm is also on whenever the board is not known to be healthy. `why` tells which.
        "json_attributes_topic": STATE,
    },
}

# Home Assistant keeps hourly statistics of these. Each has a name and a unit.
MEASURED = {
    "anomaly": ("Anomaly", None),
    "trend": ("Mean anomaly this hour", None),
    "rms_g": ("Acceleration", "g"),
    "peak_g": ("Peak acceleration", "g"),
    "velocity_mm_s": ("Velocity", "mm/s"),
    "dominant_hz": ("Dominant frequency", "Hz"),
}
WARNING = {
    "name": "Warning",
    "device_class": "problem",
    "value_template": "{{ 'ON' if value_json.warning else 'OFF' }}",
}

newest: pacini_fw.Result | None = None
client: MQTTClient | None = None


def on_event(notice: pacini_fw.Event) -> None:
    """With no sensor, the state and the measures are unknown."""
    global newest
    if notice["event"] == "unplugged":
        newest = None


async def follow() -> None:
    """Keep the newest result."""
    global newest
    async for result in pacini.results(on_event):
        newest = result


def measures() -> dict[str, float | None]:
    """The newest measures. The trend is that of the present state alone."""
    found = {key: getattr(newest, key, None) for key in MEASURED}
    if newest and (journal := getattr(pacini, "journal", None)):
        found["trend"] = journal.trend().get(newest.best)
    return found


async def knock() -> None:
    """See that the broker is there. umqtt's own wait for an absent one would block."""
    _, stream = await asyncio.open_connection(*BROKER)
    await stream.wait_closed()


async def join_network() -> None:
    """Join the Wi-Fi network, unless the board is on it already."""
    wifi = network.WLAN(network.STA_IF)
    if not wifi.isconnected():
        wifi.connect(*SETTINGS["wifi"])
        for _ in range(150):
            await asyncio.sleep_ms(100)
            if wifi.isconnected():
                break
        else:
            wifi.disconnect()
            raise OSError("no Wi-Fi")


def send(client: MQTTClient, topic: str, text: str) -> None:
    """Publish a message, which the broker confirms and keeps in case Home Assistant restarts."""
    client.sock.settimeout(PATIENCE_S)  # umqtt clears the timeout after each answer.
    # MQTT numbers its packets from 1 to 65,535, and umqtt would count on past that.
    client.pid %= 65_535
    # The text goes as bytes, since umqtt would take a string's length in characters for its size.
    client.publish(topic, text.encode(), retain=True, qos=1)


def announce(client: MQTTClient) -> None:
    """Connect, and describe the entities."""
    client.set_last_will(AVAILABILITY, "offline", retain=True)
    try:
        client.connect(timeout=PATIENCE_S)
    except TypeError:  # An older umqtt takes no timeout.
        client.connect()
    for component, entity in ENTITIES.items():
        describe(client, component, "", entity)
    if not pacini.lookout:
        return
    describe(client, "binary_sensor", "warning", WARNING)
    for key, (name, unit) in MEASURED.items():
        entity = {"name": name, "state_topic": MEASURES, "state_class": "measurement"}
        entity["value_template"] = "{{ value_json." + key + " }}"
        if unit:
            entity["unit_of_measurement"] = unit
        describe(client, "sensor", key, entity)


def describe(client: MQTTClient, component: str, key: str, entity: dict[str, str]) -> None:
    """Tell Home Assistant of one entity. The board's first of each component has no `key`."""
    config = {
        "unique_id": ID + "-" + (key or component),
        "state_topic": STATE,
        "availability_topic": AVAILABILITY,
        "device": {"identifiers": [ID], "name": SETTINGS["id"], "model": "Pacini"},
        "origin": {"name": "Pacini", "sw_version": pacini_fw.__version__},
    }
    config.update(entity)
    node = ID + "/" + key if key else ID
    send(client, f"homeassistant/{component}/{node}/config", json.dumps(config))


async def send_states(client: MQTTClient) -> None:
    """Send the state whenever it changes, with the measures, until the connection fails."""
    sent, sent_at = None, time.ticks_ms()
    while True:
        alarm = pacini.alarm
        state = {
            "label": newest and newest.label,
            "alarm": alarm is not None,
            "why": alarm and alarm["why"],
            "warning": getattr(newest, "warning", None),
        }
        if state != sent or time.ticks_diff(time.ticks_ms(), sent_at) > 1000 * REPEAT_S:
            if pacini.lookout:
                send(client, MEASURES, json.dumps(measures()))
            send(client, STATE, json.dumps(state))
            if sent is None:  # Any earlier, Home Assistant would show a stale state as live.
                send(client, AVAILABILITY, "online")
            sent, sent_at = state, time.ticks_ms()
        await asyncio.sleep_ms(100)


async def stay_connected() -> None:
    """Connect and send states. After each failure, wait twice as long and try again."""
    global client
    login = [SETTINGS[key].encode() for key in ("user", "password") if key in SETTINGS]
    pause_s = 1
    while True:
        client = MQTTClient(ID, BROKER[0], BROKER[1], *login, keepalive=3 * REPEAT_S)
        try:
            await join_network()
            await asyncio.wait_for(knock(), PATIENCE_S)
            announce(client)
            pause_s = 1
            await send_states(client)
        except FAILURES as error:
            print("MQTT failed:", repr(error))
        if client.sock:
            client.sock.close()
        await asyncio.sleep(pause_s)
        pause_s = min(2 * pause_s, 60)


async def main() -> None:
    """Follow the results and talk to the broker together, and stop if either fails."""
    await asyncio.gather(follow(), stay_connected())


# An ESP32's heap grows into whatever memory is free, so Wi-Fi must take its own share first.
network.WLAN(network.STA_IF).active(True)
pacini = pacini_fw.load()
try:
    asyncio.run(main())
finally:
    pacini.stop()  # However this program ends, the alarm's pin then stops saying "healthy".
    if client and client.sock:
        client.sock.close()  # With no farewell, the broker sends the last will at once.
