"""Which files in a batch's output folder are ours, and what each was made from. Every later release must read it.

The log has a line of JSON for each file written: `version`, `output`, `fingerprint`, the output's `size`, `modified`
and `sha256`, and `input` (from the log's folder) with `input_sha256`. Version 1 does not record inputs. Outputs that
it shows as up to date are skipped and entered afresh; replacing any other needs -y.
"""

import hashlib
import json
import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..errors import MediaError, cannot_read
from ..files.staging import Guard, cannot_write
from .fingerprint import file_stamp

VERSION = 2
_NAME = ".postfx-batch.jsonl"

Entry = dict[str, Any]


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise cannot_read(path, error) from None


def read_log(folder: Path) -> defaultdict[str, list[Entry]]:
    """The finished entries for each output, newest first. A line that a crash cut short is passed over."""
    entries: defaultdict[str, list[Entry]] = defaultdict(list)
    log = folder / _NAME
    for line in reversed(log.read_bytes().splitlines()) if log.is_file() else ():
        with suppress(ValueError, KeyError, TypeError):
            entry = json.loads(line)
            if entry["version"] > VERSION:
                raise MediaError(f"{log} was written by a newer postfx. Upgrade, or choose another --out-dir.")
            if "fingerprint" in entry:  # version 1 also has lines for work that was only begun
                entries[entry["output"]].append(entry)
    return entries


@dataclass(frozen=True)
class Ledger(Guard):
    """The log's record of one output. That may be replaced if we made it from this input, and it is as we left it."""

    folder: Path
    name: str
    input: Path
    fingerprint: str
    entries: list[Entry]

    @property
    def output(self) -> Path:
        return self.folder / self.name

    def _input_name(self) -> str:
        """From the output folder, so that the two can move together."""
        path = os.path.realpath(self.input)
        with suppress(ValueError):  # on another drive
            path = os.path.relpath(path, os.path.realpath(self.folder))
        return Path(path).as_posix()

    def _has_our_input(self, entry: Entry) -> bool:
        return entry.get("input") == self._input_name() or entry.get("input_sha256") == _digest(self.input)

    def _entry(self) -> Entry | None:
        """The one that describes what the output holds now."""
        digest = _digest(self.output)
        return next((entry for entry in self.entries if entry.get("sha256") == digest), None)

    def is_current(self) -> bool:
        if not (self.entries and self.output.is_file() and self.input.is_file()):
            return False
        newest, (size, modified) = self.entries[0], file_stamp(self.output)
        if newest["version"] == 1:
            return newest["fingerprint"] == self.fingerprint and newest.get("size") == size
        entry = newest if (newest.get("size"), newest.get("modified")) == (size, modified) else self._entry()
        return entry is not None and entry["fingerprint"] == self.fingerprint and self._has_our_input(entry)

    def needs_upgrade(self) -> bool:
        """Whether a current output has only a version 1 entry, and has not been touched since the log was written."""
        return self.entries[0]["version"] == 1 and file_stamp(self.output)[1] <= file_stamp(self.folder / _NAME)[1]

    def objection(self, existing: Path) -> str | None:
        if self.overwrite:
            return None
        # A worker that died may have finished this very file, so a stranger deserves a second look at the log.
        entry = self._entry() or replace(self, entries=read_log(self.folder)[self.name])._entry()
        if entry:
            return None if self._has_our_input(entry) else f"{existing} was made from another input, {entry['input']}"
        if not self.entries:
            return super().objection(existing)
        if self.entries[0]["version"] == 1:
            return f"{existing} is from an earlier postfx, which did not record the input that it was made from"
        return f"{existing} has been changed since postfx wrote it"

    def record(self, finished: Path) -> None:
        """Before the rename, so that no crash leaves a file of ours that the log does not know."""
        size, modified = file_stamp(finished)
        entry = {
            "version": VERSION, "output": self.name, "fingerprint": self.fingerprint, "size": size,
            "modified": modified, "sha256": _digest(finished), "input": self._input_name(),
            "input_sha256": _digest(self.input),
        }  # fmt: skip
        try:
            with (self.folder / _NAME).open("ab", buffering=0) as log:
                log.write(f"\n{json.dumps(entry)}".encode())  # the break comes first, to end a line that was cut short
        except OSError as error:
            raise cannot_write(self.folder, error) from None
