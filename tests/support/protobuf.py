"""Writes protobuf from field numbers."""


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(*fields):
    """From (number, value) pairs; a tuple of pairs is a nested message."""
    encoded = b""
    for number, value in fields:
        if isinstance(value, int):
            encoded += varint(number << 3) + varint(value)
        else:
            data = message(*value) if isinstance(value, tuple) else value
            encoded += varint(number << 3 | 2) + varint(len(data)) + data
    return encoded
