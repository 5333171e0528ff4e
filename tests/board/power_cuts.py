"""Cuts the power at every block operation of the store, on real littlefs. MicroPython only."""

import vfs

from pacini_fw.teaching.media import FileMedium
from pacini_fw.teaching.store import Store, StoreError

BLOCK = 4096
BASIS = [1, 2000, [200000, "x,y,z"]]


class Flash:
    """After `left` operations one is torn, and from then on nothing more is written."""

    def __init__(self, content):
        self.content = bytearray(content)
        self.left = 1 << 20
        self.dead = False

    def readblocks(self, block, buffer, offset=0):
        at = block * BLOCK + offset
        buffer[:] = memoryview(self.content)[at : at + len(buffer)]

    def writeblocks(self, block, buffer, offset=0):
        if self.dead:
            return -5
        self.dead, self.left = not self.left, self.left - 1
        size, at = len(buffer) // (2 if self.dead else 1), block * BLOCK + offset
        self.content[at : at + size] = buffer[:size]
        return -5 if self.dead else 0

    def ioctl(self, operation, block):
        if operation == 6:
            return self.writeblocks(block, b"\xff" * BLOCK)
        return {4: len(self.content) // BLOCK, 5: BLOCK}.get(operation, 0)


def boot(content):
    flash = Flash(content)
    try:
        vfs.umount("/flash")
    except OSError:
        pass
    vfs.mount(vfs.VfsLfs2(flash, progsize=256), "/flash")
    return flash, Store(FileMedium("/flash/examples.bin"))


def blank(blocks=24):
    flash = Flash(b"\xff" * blocks * BLOCK)
    vfs.VfsLfs2.mkfs(flash, progsize=256)
    return flash.content


def held(store):
    return [(lesson.label, store.values(lesson)) for lesson in store.lessons]


def teach(label, count):
    values = bytes((at * 37 + count) % 256 for at in range(72 * count))
    return lambda store: store.add(label, count, BASIS, values)


def forget(label):
    return lambda store: store.drop([one for one in store.lessons if one.label == label])


STEPS = (
    teach("a", 1),
    teach("b", 4),
    teach("big", 32),
    teach("big", 31),
    teach("big", 30),
    lambda store: store.drop(store.lessons[-1:]),  # undo
    lambda store: store.rename("a", "c"),
    forget("big"),
    teach("d", 4),  # by now most of the log is dead, so this compacts it first
    forget("b"),
    lambda store: store.compact(),
    lambda store: store.drop(store.lessons),
)


def test_a_cut_leaves_the_old_examples_or_the_new():
    content, cuts, sizes = blank(), 0, []
    for step in STEPS:
        flash, store = boot(content)
        before = held(store)
        step(store)
        after, operations, done = held(store), (1 << 20) - flash.left, flash.content
        assert held(boot(done)[1]) == after
        sizes.append(FileMedium("/flash/examples.bin").size())
        for operation in range(operations):
            flash, store = boot(content)
            flash.left = operation
            try:
                step(store)
                allowed = [after]  # it was acknowledged
            except (StoreError, OSError):
                allowed = [before, after]
            store = boot(flash.content)[1]
            found = held(store)
            assert found in allowed and not store.damaged_bytes
            teach("next", 2)(store)
            assert held(store)[:-1] == found
            cuts += 1
        content = done
    assert cuts > 4 * len(STEPS) and sizes[8] < sizes[7] // 4


def test_a_full_disk_is_named_and_loses_nothing():
    flash, store = boot(blank(8))
    try:
        for _ in range(99):
            before = held(store)
            teach("more", 20)(store)
        problem = ""
    except StoreError as error:
        problem = str(error)
    assert "flash is full" in problem
    assert before and held(store) == held(boot(flash.content)[1]) == before
