"""Write small .msg files: a mail's properties, in a compound file whose streams all lie in its mini stream."""

import struct

SECTOR, MINI_SECTOR = 512, 64
END, FREE, FAT = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def attachment(name, data, flags=0):
    properties = [(0x3705_0003, 1), (0x3714_0003, flags), (0x3707_001F, 0), (0x3701_0102, 0)]
    return {
        "__properties_version1.0": bytes(8) + b"".join(struct.pack("<IIQ", tag, 6, value) for tag, value in properties),
        "__substg1.0_3707001F": name.encode("utf-16-le"),
        "__substg1.0_37010102": data,
    }


def forwarded(*attachments):
    method = struct.pack("<IIQ", 0x3705_0003, 6, 5)
    return {"__properties_version1.0": bytes(8) + method, "__substg1.0_3701000D": _mail(attachments)}


def msg(*attachments):
    entries, mini, mini_fat = [], bytearray(), []

    def add(name, content):
        """Add an entry, as its name, type, right sibling, child, first sector and size, and return its number."""
        number = len(entries)
        entries.append(entry := [name, 1, FREE, FREE, 0, 0])
        if isinstance(content, bytes):
            assert 0 < len(content) < 4096
            entry[1], entry[4], entry[5] = 2, len(mini_fat), len(content)
            mini.extend(_padded(content, MINI_SECTOR))
            mini_fat.extend([*range(len(mini_fat) + 1, len(mini) // MINI_SECTOR), END])
        else:
            for child in [add(*item) for item in content.items()][::-1]:
                entries[child][2], entry[3] = entry[3], child
        return number

    add("Root Entry", _mail(attachments))
    entries[0][1], entries[0][4], entries[0][5] = 5, 1, len(mini)
    fat, starts = [FAT], []
    parts = [_padded(part, SECTOR) for part in (mini, _numbers(mini_fat), b"".join(map(_entry, entries)))]
    for part in parts:
        starts.append(len(fat))
        fat += [*range(len(fat) + 1, len(fat) + len(part) // SECTOR), END]
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16) + struct.pack("<5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    header += _numbers([0, 1, starts[2], 0, 4096, starts[1], len(parts[1]) // SECTOR, END, 0, 0, *[FREE] * 108])
    return header + _numbers([*fat, *[FREE] * (128 - len(fat))]) + b"".join(parts)


def _mail(attachments):
    attached = {f"__attach_version1.0_#{number:08X}": each for number, each in enumerate(attachments)}
    return {"__properties_version1.0": bytes(32), **attached}


def _entry(entry):
    name, kind, right, child, start, size = entry
    text = name.encode("utf-16-le")
    return struct.pack("<64sHBBIII36xIQ", text, len(text) + 2, kind, 1, FREE, right, child, start, size)


def _numbers(numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _padded(data, size):
    return bytes(data) + bytes(-len(data) % size)
