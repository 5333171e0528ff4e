"""The store's records: framed, versioned and checksummed."""

import binascii
import json
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Protocol

    class Readable(Protocol):
        """Whatever holds records, such as a `Medium`."""

        def size(self) -> int:
            """How many bytes it holds."""

        def read(self, at: int, size: int) -> bytes:
            """Up to `size` bytes from `at` on."""


VERSION = 1
MAGIC = b"Pcn"
# A record's head has the magic, the version, and the sizes in bytes of its JSON and its values.
_HEAD = "<3sBHH"
_HEAD_SIZE = 8
# Its tail has a CRC-32 and then a zero, since a last byte of 0xFF would look like erased flash.
_TAIL = "<IB"
_TAIL_SIZE = 5
_LONGEST = 8192  # A damaged head could claim any size, so no more than this is read for a record.
_SCAN = 256  # The search for the next record reads this many bytes at a time.


def pack(fields: "list[Any]", values: bytes = b"", version: int = VERSION) -> bytes:
    """One record: a head, `fields` as JSON, the `values` and a checksum."""
    text = json.dumps(fields).encode()
    body = struct.pack(_HEAD, MAGIC, version, len(text), len(values)) + text + values
    return body + struct.pack(_TAIL, binascii.crc32(body), 0)


def fields_of(record: bytes) -> "list[Any]":
    """The list that a record holds as JSON."""
    text = record[_HEAD_SIZE : _HEAD_SIZE + struct.unpack(_HEAD, record[:_HEAD_SIZE])[2]]
    try:
        fields: list[Any] = json.loads(text)
    except ValueError:  # On the host, a label may fail a check of UTF-8 that it passed on a board.
        fields = json.loads(text.decode("utf-8", "replace"))
    return fields


def values_of(record: bytes) -> bytes:
    """The bytes that follow a record's JSON: its examples, if it has any."""
    return tail(record, struct.unpack(_HEAD, record[:_HEAD_SIZE])[3])


def tail(record: bytes, size: int) -> bytes:
    """A record's last `size` bytes before its checksum."""
    return record[-_TAIL_SIZE - size : -_TAIL_SIZE]


def version(record: bytes) -> int:
    """The number of the format that a record is in."""
    return record[len(MAGIC)]


def intact_records(medium: "Readable") -> "Iterator[tuple[int, bytes]]":
    """Yield (position, record) for each record with a valid checksum, skipping damaged bytes."""
    at, end = 0, medium.size()
    while at + _HEAD_SIZE + _TAIL_SIZE <= end:
        ahead = medium.read(at, _SCAN)
        if not ahead.startswith(MAGIC):
            found = ahead.find(MAGIC)
            at += found if found > 0 else _SCAN - len(MAGIC)
            continue
        size = _HEAD_SIZE + sum(struct.unpack(_HEAD, ahead[:_HEAD_SIZE])[2:]) + _TAIL_SIZE
        record = medium.read(at, min(size, _LONGEST))
        checksum = binascii.crc32(memoryview(record)[:-_TAIL_SIZE])
        if record[-_TAIL_SIZE:] == struct.pack(_TAIL, checksum, 0):
            yield at, record
            at += size
        else:
            at += 1
