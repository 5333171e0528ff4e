"""The journal on littlefs, through months of hours and through power cuts. MicroPython only."""

import os
import struct
from array import array

import vfs
from power_cuts import BLOCK, Flash, blank

from pacini_fw.journal import keeper, layout
from pacini_fw.journal.series import Content
from pacini_fw.teaching import records

HOUR_MS = 3_600_000


class Worn(Flash):
    def __init__(self, content):
        super().__init__(content)
        self.erases = [0] * (len(content) // BLOCK)

    def ioctl(self, operation, block):
        if operation == 6:
            self.erases[block] += 1
        return super().ioctl(operation, block)


class Machine:
    """Stands in for a pipeline and its watch. A hop lasts a minute, so that months pass quickly."""

    names, centres, levels = ["running", "idle", "off"], [], array("h", range(4))
    reading, raised, holds = array("h", [0, 9000, 9500, 9000, 11000, 0, 0]), None, False
    best = excess = 0

    def __init__(self):
        self.classifiers, self.streams, self.notices = self, [self], []
        self.journal = keeper.Journal(self, self.notices.append, lambda: None)
        self.journal.begin(self)

    def time_ms(self, hops):
        return 60_000 * hops

    def is_held(self):
        return False

    def run(self, minutes):
        for at in range(0, minutes, 5):
            self.best = at // 5 % 3
            self.journal.tally.add(self, array("i", [0] * 4), 5)
            for _ in range(16):
                self.journal.attend()

    def alarm(self):
        for raised in (True, False):
            self.journal.hear(
                {"event": "alarm", "raised": raised, "why": "x rose by 9 dB above 19 Hz"}
            )
            for _ in range(3):
                self.journal.attend()

    def entries(self, kind):
        found = []
        for path in self.journal.paths():
            if kind in path and path.split("/")[-1] in os.listdir("/flash/" + layout.FOLDER):
                with open(path, "rb") as file:
                    found += [one for _, one in records.intact_records(Content(file.read()))]
        return found


def boot(content):
    flash = Worn(content)
    try:
        vfs.umount("/flash")
    except OSError:
        pass
    vfs.mount(vfs.VfsLfs2(flash, progsize=256), "/flash")
    keeper.usual_path = lambda: "/flash/examples"
    return flash


def used_bytes():
    _, size, blocks, _, free = os.statvfs("/flash")[:5]
    return size * (blocks - free)


def test_it_holds_six_months_of_three_states_and_wears_little():
    flash = boot(blank(298))  # A Pico has this many blocks beside the firmware.
    machine = Machine()
    for _ in range(220):
        machine.run(24 * 60)
        machine.alarm()
    hours = machine.entries(layout.HOURS)
    print("hours kept:", len(hours), "bytes:", used_bytes(), "erases:", sum(flash.erases), end=" ")
    print("most of one block:", max(flash.erases))
    assert 183 * 24 < len(hours) < 220 * 24 - 1 and used_bytes() < 560_000
    assert len(machine.entries(layout.EVENTS)) == 1 + 2 * 220
    assert machine.journal.seconds() == dict.fromkeys(Machine.names, 220 * 8 * 3600)
    assert max(flash.erases) * 365 / 220 < 100_000 / 100  # A flash's cycles last a century.


def test_it_leaves_a_small_flash_room_for_the_next_firmware():
    boot(blank(100))
    machine = Machine()
    machine.run(70 * 24 * 60)
    assert 100 * BLOCK - used_bytes() > 250 * 1024 and len(machine.entries(layout.HOURS)) > 800


def test_a_fluttering_alarm_and_a_board_that_keeps_restarting_are_counted_not_listed():
    boot(blank())
    machine = Machine()
    for _ in range(200):
        machine.alarm()
    for _ in range(100):
        machine = Machine()
    machine.run(10)
    events = [records.fields_of(one) for one in machine.entries(layout.EVENTS)]
    assert len(events) == 31 and events[-1][0] == "left out" and int(events[-1][1]) >= 100


def test_a_cut_at_any_write_loses_nothing_that_was_written_before():
    flash = boot(blank())
    machine = Machine()
    machine.run(115)
    machine.alarm()
    content, before = bytes(flash.content), machine.entries(layout.EVENTS)
    for operation in range(1000):
        flash = boot(content)
        flash.left = operation
        machine = Machine()
        machine.alarm()
        machine.run(65)
        boot(flash.content)
        machine = Machine()
        assert machine.entries(layout.EVENTS)[: len(before)] == before
        hours = [records.values_of(one) for one in set(machine.entries(layout.HOURS))]
        places = [(one, at) for one in hours for at in range(12, len(one), layout.STATE_BYTES)]
        seconds = sum(struct.unpack_from(layout.STATE, *place)[0] for place in places)
        assert 115 * 60 <= seconds == sum(machine.journal.seconds().values()) <= 180 * 60
        if not flash.dead:
            break
    assert 30 < operation < 999


def test_a_full_flash_is_said_once_and_stops_nothing():
    boot(blank(6))
    machine = Machine()
    machine.run(200 * 60)
    assert machine.journal.seconds()["running"] == 200 * 1200
    assert [notice["event"] for notice in machine.notices] == ["no journal"]
