"""Just enough of Protocol Buffers to read the few fields that we need from Anki."""

from collections import defaultdict

_VARINT, _BYTES = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


class Message:
    """Fields by number. Raises ValueError for data that is not a message."""

    def __init__(self, data: bytes) -> None:
        self._numbers: dict[int, int] = {}
        self._bytes: dict[int, list[bytes]] = defaultdict(list)
        position = 0
        while position < len(data):
            key, position = _varint(data, position)
            field, wire_type = divmod(key, 8)
            if wire_type == _VARINT:
                self._numbers[field], position = _varint(data, position)
            elif wire_type == _BYTES:
                size, position = _varint(data, position)
                self._bytes[field].append(data[position : position + size])
                position += size
            elif wire_type in _FIXED_SIZES:
                position += _FIXED_SIZES[wire_type]
            else:
                raise ValueError(f"unknown wire type {wire_type}")

    def number(self, field: int) -> int:
        return self._numbers.get(field, 0)

    def repeated(self, field: int) -> list[bytes]:
        return self._bytes[field]

    def text(self, field: int) -> str:
        return b"".join(self._bytes[field]).decode()

    def message(self, field: int) -> "Message":
        return Message(b"".join(self._bytes[field]))


def _varint(data: bytes, start: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(data[start : start + 10]):
        value |= (byte & 0x7F) << (7 * index)
        if byte < 0x80:
            return value, start + index + 1
    raise ValueError("a number is cut short")
