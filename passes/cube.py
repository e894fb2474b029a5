"""Reading colour look-up tables: .cube files and Hald pictures."""

import array
import functools
import math
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

import postfx  # for read_picture, which is looked up late because it loads OpenCV
from postfx import MediaError

_LARGEST = {"1D": 65_536, "3D": 256}
_LONGEST_LINE = 4096

Triple = tuple[float, ...]


@dataclass(frozen=True)
class Table:
    values: NDArray[np.float32]
    """entries x 3, or blue x green x red x 3."""
    low: Triple = (0.0, 0.0, 0.0)
    high: Triple = (1.0, 1.0, 1.0)


def load(path: Path) -> tuple[Table | None, Table | None]:
    """The 1D table and the 3D table. Where a file has both, the first shapes the input of the second."""
    try:
        return _load(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise MediaError(f"Cannot read the LUT {path}: {error.strerror}.") from None


@functools.lru_cache(maxsize=8)
def _load(path: Path, changed: int) -> tuple[Table | None, Table | None]:
    tables = _Cube(path).read() if path.suffix.lower() == ".cube" else (None, _hald(path))
    for table in filter(None, tables):
        table.values.flags.writeable = False  # so that it is uploaded once
    return tables


def _hald(path: Path) -> Table:
    picture = postfx.read_picture(path)
    height, width = picture.shape[:2]
    level = round(width ** (1 / 3))
    if not width == height == level**3 or not 2 <= level <= math.isqrt(_LARGEST["3D"]):
        raise MediaError(f"{path} is {width}x{height}; a Hald picture is square, with a side of 8, 27, 64 ... 4096.")
    values = picture[..., :3].astype(np.float32) / np.float32(np.iinfo(picture.dtype).max)
    return Table(values.reshape(level**2, level**2, level**2, 3))


class _Cube:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._line = 0
        self._sizes: dict[str, int] = {}
        self._ranges: dict[str, Triple] = {}

    def _fail(self, problem: str) -> NoReturn:
        raise MediaError(f"{self._path}{f':{self._line}' if self._line else ''}: {problem}")

    def _numbers(self, words: list[str], count: int) -> list[float]:
        try:
            numbers = [float(word) for word in words]
        except ValueError:
            numbers = []
        if len(numbers) != count or not all(abs(number) < 1e30 for number in numbers):
            self._fail(f"expected {count} number{'s' * (count > 1)}, not {' '.join(words)[:60]!r}.")
        return numbers

    def _keyword(self, word: str, rest: list[str]) -> None:
        if word in ("LUT_1D_SIZE", "LUT_3D_SIZE"):
            (size,), kind = self._numbers(rest, 1), word[4:6]
            if not size.is_integer() or not 2 <= size <= _LARGEST[kind]:
                self._fail(f"{word} is {rest[0]}; it must be from 2 to {_LARGEST[kind]}.")
            self._sizes[kind] = int(size)
        elif word in ("DOMAIN_MIN", "DOMAIN_MAX"):
            self._ranges[word[-3:]] = tuple(self._numbers(rest, 3))
        elif word in ("LUT_1D_INPUT_RANGE", "LUT_3D_INPUT_RANGE"):
            low, high = self._numbers(rest, 2)
            self._ranges.update({f"{word[4:6]}MIN": (low,) * 3, f"{word[4:6]}MAX": (high,) * 3})
        elif not word.startswith("TITLE"):
            self._fail(f"{word[:40]!r} is not a .cube keyword that postfx knows.")

    def read(self) -> tuple[Table | None, Table | None]:
        values = array.array("f")
        with self._path.open(encoding="utf-8-sig", errors="replace") as file:
            for line in iter(lambda: file.readline(_LONGEST_LINE), ""):
                self._line += 1
                if "\0" in line:
                    self._fail("this is not UTF-8 text. Save it as UTF-8.")
                if not (words := line.partition("#")[0].split()):
                    continue
                if words[0][0].isalpha():
                    self._keyword(words[0].upper(), words[1:])
                elif self._sizes:
                    values.extend(self._numbers(words, 3))
                else:
                    break
        self._line = 0
        if not self._sizes:
            self._fail("LUT_3D_SIZE or LUT_1D_SIZE must come before the table.")
        rows, curve, cube = np.array(values).reshape(-1, 3), self._sizes.get("1D", 0), self._sizes.get("3D", 0)
        if len(rows) != curve + cube**3:
            self._fail(f"the table has {len(rows)} rows, and its size calls for {curve + cube**3}.")
        return self._table("1D", rows[:curve]), self._table("3D", rows[curve:].reshape(cube, cube, cube, 3))

    def _table(self, kind: str, values: NDArray[np.float32]) -> Table | None:
        low = self._ranges.get(f"{kind}MIN") or self._ranges.get("MIN", Table.low)
        high = self._ranges.get(f"{kind}MAX") or self._ranges.get("MAX", Table.high)
        if any(a >= b for a, b in zip(low, high, strict=True)):
            self._fail("the domain's minimum must be below its maximum.")
        return Table(values, low, high) if kind in self._sizes else None
