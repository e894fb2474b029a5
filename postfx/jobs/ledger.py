"""Which files in a batch's output folder are ours, and what each was made from. docs/scale.md gives the format."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import MediaError
from ..staging import cannot_write
from .fingerprint import file_stamp

VERSION = 1


class Ledger:
    """Lines are only ever added, so a crash costs at most the last. A later line overrides an earlier one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / ".postfx-batch.jsonl"
        self._entries: dict[str, dict[str, Any]] = {}
        for line in self._path.read_bytes().splitlines() if self._path.is_file() else ():
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                if entry["version"] > VERSION:
                    raise MediaError(
                        f"{self._path} was written by a newer postfx. Upgrade, or choose another --out-dir."
                    )
                self._entries[entry["output"]] = entry

    def _key(self, output: Path) -> str:
        return output.relative_to(self._folder).as_posix()

    def owns(self, output: Path) -> bool:
        return self._key(output) in self._entries

    def is_current(self, output: Path, fingerprint: str) -> bool:
        entry = self._entries.get(self._key(output), {})
        return (
            entry.get("fingerprint") == fingerprint and output.is_file() and entry.get("size") == file_stamp(output)[0]
        )

    def claim(self, outputs: Iterable[Path]) -> None:
        """Before the work, so that a file which is finished an instant before a crash is known to be ours."""
        self._add([{"output": self._key(output)} for output in outputs])

    def record(self, output: Path, fingerprint: str) -> None:
        self._add([{"output": self._key(output), "fingerprint": fingerprint, "size": file_stamp(output)[0]}])

    def _add(self, entries: list[dict[str, Any]]) -> None:
        if not entries:
            return
        self._entries |= {entry["output"]: entry for entry in entries}
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8") as file:
                # The line break comes first, to end a line that a crash cut short.
                file.writelines("\n" + json.dumps({"version": VERSION, **entry}) for entry in entries)
        except OSError as error:
            raise cannot_write(self._folder, error) from None
