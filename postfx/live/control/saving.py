"""Saving what a live run has come to, when asked, and when it ends with edits that are in no file."""

import logging
import re
import tempfile
from pathlib import Path

from ...chain.chain import Chain
from ...errors import PostFXError
from ...files.staging import staged
from ..outputs.outputs import fresh_name, unused_name
from ..setup.looks import Looks
from ..setup.show import Show, live_sources
from ..setup.show_file import write_show
from .editor import Editor
from .uploads import Uploads

_log = logging.getLogger("postfx")


def keep_uploads(uploads: Uploads, chain: Chain, saved: Path) -> None:
    """Those that a saved file names go in a new folder beside it, since the run's own is removed."""
    if files := uploads.used_by(chain):
        stem = re.sub(r"[^\w-]", "_", saved.stem)  # so that it can stand in TOML as it is
        uploads.copy(files, folder := Path(unused_name(str(saved.with_name(stem)), ".files")))
        text = uploads.renamed_in(saved.read_text(encoding="utf-8"), saved.absolute().parent, f"{folder.name}/")
        with staged(saved) as part:
            part.write_text(text, encoding="utf-8")


class Saver:
    def __init__(self, show: Show, editor: Editor, looks: Looks, uploads: Uploads) -> None:
        self._show, self._editor, self._looks, self._uploads = show, editor, looks, uploads

    def save_chain(self, path: Path) -> None:
        """With the look that is on, so that the file gives the picture that is showing."""
        self._looks.with_current(self._editor.chain).save(path)
        keep_uploads(self._uploads, self._looks.with_current(self._editor.chain), path)
        self._editor.mark_saved()

    def save_show(self, path: Path) -> None:
        write_show(path, self._show, self._looks)
        keep_uploads(self._uploads, Chain(self._editor.chain, self._looks.all), path)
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
