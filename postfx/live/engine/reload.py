"""Noticing that a shader or chain file was saved, and making the passes that it now describes."""

import copy
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from pathlib import Path

from ...chain.chain import Chain, as_chain
from ...chain.shader_pass import ShaderPass, load_shader
from ...errors import ParameterError
from ...files.stamps import Stamp, stamp
from ...graph.description import describe
from ...graph.files_used import source_files
from ...graph.loaded import LoadedPass
from ...graph.passes import Pass
from ...parameters.declaration import COMMON, declaration_of, declare
from ..faults import FAULTS, named

_INTERVAL = 0.08  # seconds


def _sources(each: Pass) -> set[Path]:
    return {path for part in describe(each).parts(off_too=True) for path in source_files(part)}


class Reloader:
    def __init__(self, *chains: Chain) -> None:
        self.refusal = ""
        """Why the last version that was saved is not the one in use."""
        self._chains = chains
        self._unloaded: set[Path] = set()
        self._loaded = self._stamps()
        self._seen = dict(self._loaded)
        self._due = 0.0

    def _stamps(self) -> dict[Path, Stamp]:
        return {path: stamp(path) for chain in self._chains for path in _sources(chain)}

    def saved(self) -> set[Path]:
        """Files that have changed and then stayed as they are for one look, so that none is read half-written."""
        if time.monotonic() < self._due:
            return set()
        self._due = time.monotonic() + _INTERVAL
        before, self._seen = self._seen, self._stamps()
        steady = {path: now for path, now in self._seen.items() if now and before.get(path) == now}
        changed = {path for path, now in steady.items() if self._loaded.get(path, now) != now}
        self._loaded.update(steady)
        return changed

    def reload(self, saved: set[Path], try_out: Callable[..., None]) -> str | None:
        """The chains change only if `try_out` can draw their new versions. Gives the files' names if they did."""
        self._unloaded |= saved
        try:
            candidates = [as_chain(reloaded(chain, self._unloaded)) for chain in self._chains]
            try_out(*candidates)
        except FAULTS as error:
            self.refusal = named(error)
            logging.getLogger("postfx").warning(self.refusal)
            return None
        for chain, candidate in zip(self._chains, candidates, strict=True):
            adopt(chain, candidate)
        names = ", ".join(sorted(path.name for path in self._unloaded))
        self.refusal, self._unloaded = "", set()
        return names


def reloaded(old: Pass, changed: set[Path]) -> Pass:
    """A copy with fresh passes for the changed files. The original is untouched, and so can be kept on an error."""
    if not changed & _sources(old):
        return old
    described, new = describe(old), copy.copy(old)  # a copy of an Effect reads its shader again
    declared, is_saved = described.declared, bool(changed.intersection(source_files(described)))
    if is_saved and isinstance(old, LoadedPass):
        new = load_shader(declared.path) if declared.path else ShaderPass(declared.text or "")
    # What the user set is kept; a default that was edited in the file takes effect.
    for name, value in described.changed().items():
        if isinstance(value, Pass):
            value = reloaded(value, changed)
        if name in declaration_of(new).parameters and getattr(new, name) is not value:
            with suppress(ParameterError):
                setattr(new, name, value)
    if isinstance(new, Chain):
        _reload_passes(new, changed, is_saved)
    return new


def _reload_passes(chain: Chain, changed: set[Path], is_saved: bool) -> None:
    declared = declaration_of(chain)
    from_file = [any(each is own for own in declared.stored.get("passes", ())) for each in chain.passes]
    passes = [
        each if is_saved and own else reloaded(each, changed) for each, own in zip(chain.passes, from_file, strict=True)
    ]
    if not (is_saved and declared.path):
        chain.passes = passes
        declare(chain, replace(declared, stored={**declared.stored, "passes": [*compress(passes, from_file)]}))
        return
    saved, first = Chain.load(declared.path), from_file.index(True) if any(from_file) else 0
    others = [each for each, own in zip(passes, from_file, strict=True) if not own]
    chain.passes = [*others[:first], *saved.passes, *others[first:]]
    chain.precision, chain.fuse = saved.precision, saved.fuse
    for name in COMMON:
        if getattr(chain, name) is declared.stored.get(name):  # and so not set since
            vars(chain)[name] = getattr(saved, name)
    declare(chain, declaration_of(saved))


def adopt(chain: Chain, candidate: Pass) -> None:
    """Makes a chain what its reloaded copy is, since its owner still holds it."""
    for name in ("passes", "precision", "fuse", *COMMON):
        vars(chain)[name] = getattr(candidate, name)
    declare(chain, declaration_of(candidate))
