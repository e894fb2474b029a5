"""Changes that the user makes to a running chain, each of which can be undone."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..chain.chain import Chain
from ..chain.names import PASS_FILES, effect_class
from ..chain.registry import new_pass
from ..graph.description import Description, describe
from ..graph.passes import Group, Pass
from ..parameters.declaration import declaration_of, declare
from .reload import adopt

_REMEMBERED = 100


class _Snapshot:
    def __init__(self, *passes: Pass) -> None:
        parts = (part for each in passes for part in describe(each).parts(off_too=True))
        self._parts = [(part.each, _state(part), part.declared) for part in parts]

    def restore(self) -> None:
        for each, state, declared in self._parts:
            vars(each).update(state)
            if isinstance(each, Group):
                each.passes = list(each.passes)
                declare(each, declared)


def _state(part: Description) -> dict[str, Any]:
    own = ("passes", "precision", "fuse") if isinstance(part.each, Group) else ()
    return part.settings() | {name: copy.copy(getattr(part.each, name)) for name in own}


class Editor:
    def __init__(self, chain: Chain, check: Callable[[], None], looks: Chain | None = None) -> None:
        """`check` draws the chain, and raises if that fails. The passes of the `looks` can be changed too."""
        self.chain, self._looks = chain, Chain() if looks is None else looks
        self.changes = 0
        self._check = check
        self._done: list[_Snapshot] = []
        self._undone: list[_Snapshot] = []
        self._gesture: Any = None
        self._saved_after: _Snapshot | None = None

    def _snapshot(self) -> _Snapshot:
        return _Snapshot(self.chain, *self._looks.passes)

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @contextmanager
    def change(self, gesture: Any = None) -> Iterator[None]:
        """Changes of one `gesture`, such as a drag, are undone together. Any other is taken back if it fails."""
        before = self._snapshot()
        try:
            yield
            if gesture is None:
                self._check()
        except BaseException:
            before.restore()
            raise
        if gesture is None or gesture != self._gesture:
            self._done = [*self._done[-_REMEMBERED:], before]
        self._gesture, self._undone = gesture, []
        self.changes += 1

    @property
    def is_unsaved(self) -> bool:
        return self._saved_after is not (self._done[-1] if self._done else None)

    def mark_saved(self) -> None:
        self._saved_after, self._gesture = self._done[-1] if self._done else None, None

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> None:
        self._go(self._done, self._undone)

    def redo(self) -> None:
        self._go(self._undone, self._done)

    def _go(self, toward: list[_Snapshot], behind: list[_Snapshot]) -> None:
        if toward:
            behind.append(self._snapshot())
            toward.pop().restore()
            self._gesture = None
            self.changes += 1

    def set(self, each: Pass, name: str, value: Any, is_dragged: bool = False) -> None:
        with self.change((id(each), name) if is_dragged else None):
            setattr(each, name, value)

    def reset(self, each: Pass, *names: str) -> None:
        with self.change():
            vars(each).update({name: declaration_of(each).parameters[name].default for name in names})

    def add(self, each: Pass) -> None:
        with self.change():
            self.chain.passes.append(each)

    def remove(self, chain: Chain, index: int) -> None:
        with self.change():
            del chain.passes[index]

    def move(self, chain: Chain, index: int, to: int) -> None:
        if index != (to := min(max(to, 0), len(chain.passes) - 1)):
            with self.change():
                chain.passes.insert(to, chain.passes.pop(index))

    def replace(self, chain: Chain) -> None:
        with self.change():
            adopt(self.chain, chain)

    def drop(self, path: Path) -> str:
        """Puts a file to the use that suits it, and says which. It only adds, so it never uncovers a face or a room."""
        suffix, parts = path.suffix.lower(), describe(self.chain).parts()
        behind = next((part.each for part in parts if isinstance(part.each, effect_class("background"))), None)
        if suffix in PASS_FILES:
            added = new_pass(str(path.absolute()))
        elif suffix in (".cube", ".3dl"):
            added = _made("lut", path=path)
        elif behind is None:
            added = _made("overlay", image=path, position=(0.8, 0.25), scale=0.3)
        else:
            self.set(behind, "image", path)
            return f"{path.name} is the background"
        self.add(added)
        return f"Added {path.name}"


def _made(name: str, **settings: Any) -> Pass:
    return effect_class(name)(**settings)
