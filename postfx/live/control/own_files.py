"""The files that a run's clients may name: those beside the chain files, shaders and looks that the user gave it,
and those that they have uploaded.
"""

import os
from importlib.resources import files
from pathlib import Path

from ...chain.chain import Chain
from ...files.confinement import Allowed
from ...graph.description import describe
from ...graph.files_used import all_files
from ..setup.looks import Looks
from ..setup.show import Show
from .uploads import Uploads

_OUR_PACKAGES = ("postfx.passes", "postfx.gl", "postfx.graph", "postfx.importers")  # for looks and includes


def _real(path: object) -> Path:
    return Path(os.path.realpath(str(path)))


class OwnFiles:
    def __init__(self, show: Show, looks: Looks) -> None:
        """They are settled at the start, so that no client can widen them."""
        whole, ours = describe(Chain(show.chain, looks.all)), [_real(files(package)) for package in _OUR_PACKAGES]
        given = [describe(each).declared.path for each in (show.chain, *show.chain.passes, *looks.all.passes)]
        folders = [_real(path.parent) for path in (show.path, *given) if path]
        self._folders = [folder for folder in dict.fromkeys(folders) if not any(map(folder.is_relative_to, ours))]
        self.uploads = Uploads()
        self._allowed = Allowed((*self._folders, *ours), frozenset(map(_real, all_files(whole))))
        self.folder = self._folders[0] if self._folders else Path.cwd()
        """Where a chain file that is uploaded or downloaded is taken to lie."""

    @property
    def allowed(self) -> Allowed:
        uploaded = (self.uploads.folder / name for name in self.uploads.names if self.uploads.folder)
        return self._allowed._replace(files=self._allowed.files | frozenset(uploaded))

    def located(self, name: str) -> str:
        """The path of a file of that name in one of the folders; or else the name as it is."""
        if self.uploads.folder and name in self.uploads.names:
            return str(self.uploads.folder / name)
        if not os.path.isabs(name):
            return next((str(folder / name) for folder in self._folders if os.path.isfile(folder / name)), name)
        return name
