"""The two ways in which meshopt packs indices. Damaged data raises ValueError or IndexError."""


class _Numbers:
    """Bytes and variable-length numbers, read in turn."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def byte(self) -> int:
        self._at += 1
        return self._data[self._at - 1]

    def number(self) -> int:
        value = 0
        for shift in range(0, 35, 7):
            byte = self.byte()
            value |= (byte & 127) << shift
            if byte < 128:
                break
        return value & 0xFFFFFFFF


def _signed(zigzag: int) -> int:
    return (zigzag >> 1) ^ -(zigzag & 1)


def sequence(data: bytes, count: int) -> list[int]:
    if data[0] != 0xD1:
        raise ValueError
    numbers, last, indices = _Numbers(data[1:-4]), [0, 0], []
    for _ in range(count):
        value = numbers.number()
        last[value & 1] += _signed(value >> 1)
        indices.append(last[value & 1])
    return indices


def triangles(data: bytes, count: int) -> list[int]:
    if data[0] != 0xE1 or count % 3 or len(data) < 1 + count // 3 + 16:
        raise ValueError
    numbers, table = _Numbers(data[1 + count // 3 : -16]), data[-16:]
    edges, seen = [(0, 0)] * 16, [0] * 16
    fresh = last = 0
    indices: list[int] = []
    for code in data[1 : 1 + count // 3]:
        high, low = code >> 4, code & 15
        if high < 15:
            a, b = edges[-1 - high]
            if low == 0:
                c, fresh = fresh, fresh + 1
            elif low < 13:
                c = seen[-1 - low]
            else:
                c = last = last + (_signed(numbers.number()) if low == 15 else 2 * low - 27)
            if not 0 < low < 13:
                seen.append(c)
        else:
            extra = table[low] if low < 14 else numbers.byte()
            if low >= 14 and not extra:
                fresh = 0
            corners, sources = [], (15 * (low == 15), extra >> 4, extra & 15)
            for source in sources:
                if source == 0:
                    corners.append(fresh)
                    fresh += 1
                elif source == 15:
                    last += _signed(numbers.number())
                    corners.append(last)
                else:
                    corners.append(seen[-source])
            seen += [corner for corner, source in zip(corners, sources, strict=True) if source in (0, 15)]
            a, b, c = corners
            edges.append((b, a))
        edges += ((c, b), (a, c))
        indices += (a, b, c)
    return indices
