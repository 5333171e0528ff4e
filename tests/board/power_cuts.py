"""Cuts the power at every block operation of the store, on littlefs and FAT. MicroPython only."""

import vfs

from pacini_fw.teaching.files import FileMedium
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


class Card(Flash):
    """Writes each sector whole or not at all, which FAT counts on."""

    def writeblocks(self, block, buffer):
        self.dead, self.left = self.dead or not self.left, self.left - 1
        if self.dead:
            return -5
        self.content[block * BLOCK : block * BLOCK + len(buffer)] = buffer
        return 0


def boot(content, fat=False):
    flash = Card(content) if fat else Flash(content)
    try:
        vfs.umount("/flash")
    except OSError:
        pass
    vfs.mount(vfs.VfsFat(flash) if fat else vfs.VfsLfs2(flash, progsize=256), "/flash")
    return flash, Store(FileMedium("/flash/examples.bin")).load()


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
    cut_everywhere(blank(), False)


def test_a_cut_on_fat_does_too():
    card = Card(bytes(64 * BLOCK))
    vfs.VfsFat.mkfs(card)
    cut_everywhere(card.content, True)


def cut_everywhere(content, fat):
    cuts, sizes = 0, []
    for step in STEPS:
        flash, store = boot(content, fat)
        before = held(store)
        step(store)
        after, operations, done = held(store), (1 << 20) - flash.left, flash.content
        assert held(boot(done, fat)[1]) == after
        sizes.append(FileMedium("/flash/examples.bin").size())
        for operation in range(operations):
            flash, store = boot(content, fat)
            flash.left = operation
            try:
                step(store)
                allowed = [after]  # it was acknowledged
            except (StoreError, OSError):
                allowed = [before, after]
            store = boot(flash.content, fat)[1]
            found = held(store)
            assert found in allowed and not store.damaged_bytes
            teach("next", 2)(store)
            assert held(store)[:-1] == found
            cuts += 1
        content = done
    assert cuts > 2 * len(STEPS) and sizes[8] < sizes[7] // 4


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
