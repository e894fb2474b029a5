"""The `postfx render` command that draws, on a file, what a live run is showing."""

import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...chain.as_flags import as_flags
from ...chain.chain import Chain
from ...chain.files import chain_text
from ...chain.snapshot import Snapshot
from ...graph.description import describe
from ...media.options import parse_size
from ...signals.between import Between
from ...signals.controllers import Midi, Osc
from ...signals.keyframes import Keyframes
from ...signals.track import Track
from ...store.frame import Frame
from ...store.signal import within
from ..engine.session import Session
from ..outputs.outputs import fresh_name
from ..setup.show import Show
from .saving import keep_uploads
from .uploads import Uploads


class RenderCommand:
    def __init__(self, show: Show, session: Session, uploads: Uploads) -> None:
        self._show, self._session, self._uploads = show, session, uploads
        self._saved: dict[str, Path] = {}
        """By their text."""

    def text(self) -> str:
        show, session = self._show, self._session
        with self._as_for_a_file(chain := session.looks.with_current(session.chain)):
            flags = None if self._uploads.used_by(chain) else as_flags(chain)
            if flags is None:
                flags = ["-e", str(self._file_of(chain)), *["--precision", "float"] * (chain.precision == "float")]
        source = str(Path(show.address).absolute()) if show.address and session.feed.duration else "input.mp4"
        words = ["postfx", "render", source, "output.mp4"]
        if show.mirror:
            words += ["-e", "transform:mirror=true"]
        if (size := parse_size(show.size)) and session.feed.duration:
            words += ["--size", "x".join(str(side or "") for side in size), *(["--fit", show.fit] if show.fit else [])]
        return (subprocess.list2cmdline if sys.platform == "win32" else shlex.join)([*words, *flags])

    def _file_of(self, chain: Chain) -> Path:
        """It is saved, with any uploads, so that the command still works when the run has ended."""
        path = Path(fresh_name("toml")).absolute()
        text = chain_text(chain, path, Chain)
        if not (text in self._saved and self._saved[text].exists()):
            chain.save(path)
            keep_uploads(self._uploads, chain, path)
            self._session.note_saved(path)
            self._saved[text] = path
        return self._saved[text]

    @contextmanager
    def _as_for_a_file(self, chain: Chain) -> Iterator[None]:
        before, frame = Snapshot(chain), self._session.drawn
        try:
            for part in describe(chain).parts(off_too=True) if frame else ():
                for name, value in part.settings().items():
                    if frame and (changed := self._for_a_file(value, frame)) is not value:
                        setattr(part.each, name, part.parameters[name].hold(changed, part.label))
            yield
        finally:
            before.restore()

    def _for_a_file(self, value: Any, frame: Frame) -> Any:
        """A knob is the number that it gives now. A file that has looped is behind the effects' time."""
        lead = round(frame.time - frame.file_time, 3) if self._session.feed.duration else 0
        if any(isinstance(each, (Midi, Osc)) for each in within(value)) and value.kind == "number":
            return value.value(frame)
        if isinstance(value, Keyframes) and lead:
            return replace(value, keys=[(round(time - lead, 3), *rest) for time, *rest in value.keys])
        if isinstance(value, Between) and lead:
            return replace(value, start=round(value.start - lead, 3), end=round(value.end - lead, 3))
        if isinstance(value, Track) and self._show.mirror:  # the command's mirror is a pass, and comes after it
            return replace(value, x=round(1 - value.x, 4))
        return value
