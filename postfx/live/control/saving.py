"""Saving what a live run has come to, when asked, and when it ends with edits that are in no file."""

import logging
import tempfile
from pathlib import Path

from ...errors import PostFXError
from ..outputs.outputs import fresh_name
from ..setup.looks import Looks
from ..setup.show import Show, live_sources
from ..setup.show_file import write_show
from .editor import Editor

_log = logging.getLogger("postfx")


class Saver:
    def __init__(self, show: Show, editor: Editor, looks: Looks) -> None:
        self._show, self._editor, self._looks = show, editor, looks

    def save_chain(self, path: Path) -> None:
        """With the look that is on, so that the file gives the picture that is showing."""
        self._looks.with_current(self._editor.chain).save(path)
        self._editor.mark_saved()

    def save_show(self, path: Path) -> None:
        write_show(path, self._show, self._looks)
        self._editor.mark_saved()

    def keep_unsaved_edits(self) -> None:
        if not self._editor.is_unsaved:
            return
        needs_show = bool(live_sources(self._looks.with_current(self._editor.chain)))
        save, flag = (self.save_show, "--show") if needs_show else (self.save_chain, "--chain")
        for folder in (Path.cwd(), Path(tempfile.gettempdir())):  # the first may be read-only, or full
            try:
                save(path := folder / fresh_name("toml"))
            except PostFXError as error:
                fault = error
            else:
                _log.warning(f"Your unsaved edits are in {path}. To go on with them, give it to {flag}.")
                return
        _log.warning(f"Your edits could not be kept. {fault}")
