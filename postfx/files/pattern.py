"""Names that stand for many pictures."""

import glob
import re
from pathlib import Path

_PHOTOS = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".bmp")
_NUMBER = re.compile(r"%(0\d{1,2})?d")


class Pattern:
    """A file name with one `%04d` or `%d` in it. Every other percent sign is just that."""

    def __init__(self, path: Path, number: re.Match[str]) -> None:
        self.folder = path.parent
        self._before, self._after = path.name[: number.start()], path.name[number.end() :]
        self.digits = int(number[1] or 0)

    @classmethod
    def of(cls, path: Path) -> "Pattern | None":
        numbers = list(_NUMBER.finditer(path.name))
        return cls(path, max(reversed(numbers), key=lambda number: bool(number[1]))) if numbers else None

    def name(self, number: int) -> str:
        return f"{self._before}{number:0{self.digits}d}{self._after}"

    def existing(self) -> dict[int, Path]:
        shape = re.compile(f"{re.escape(self._before)}([0-9]+){re.escape(self._after)}")
        found = filter(None, (shape.fullmatch(path.name) for path in self.folder.glob("*")))
        return dict(sorted((int(m[1]), self.folder / m[0]) for m in found if self.name(int(m[1])) == m[0]))


def matching(path: Path) -> list[Path]:
    """The files that a glob names, with numbers in their order, so that 9 comes before 10."""

    def order(name: str) -> list[str | int]:
        return [int(part) if n % 2 else part for n, part in enumerate(re.split("([0-9]+)", name.casefold()))]

    folder = glob.escape(str(path.parent)) if path.parent.is_dir() else str(path.parent)
    names = sorted(sorted(glob.glob(str(Path(folder, path.name)))), key=order)
    return [file for file in map(Path, names) if file.is_file()]


def files_named(path: Path) -> list[Path]:
    """The file itself; or else those that it names as a numbered sequence or a glob."""
    if path.is_file():
        return [path]
    pattern = Pattern.of(path)
    return (pattern and list(pattern.existing().values())) or matching(path)


def files_in(path: Path) -> list[Path]:
    """Those that it names; or, if it is a folder, the pictures in it."""
    if not path.is_dir():
        return files_named(path)
    return sorted(file for file in path.iterdir() if file.suffix.lower() in _PHOTOS and not file.name.startswith("."))
