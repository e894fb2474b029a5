"""Changes that the user makes to a running chain, each of which can be undone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ...chain.chain import Chain
from ...chain.names import PASS_FILES, effect_class
from ...chain.registry import new_pass
from ...chain.snapshot import Snapshot
from ...graph.description import Description, describe, serial
from ...graph.hiding import hides
from ...graph.passes import Pass
from ...parameters.declaration import declaration_of
from ..engine.reload import adopt
from ..setup.looks import Looks

_REMEMBERED = 100


class _Step(NamedTuple):
    """How things stood on one side of a change."""

    name: str
    """Of the change, as in "adding bloom"."""
    settings: Snapshot
    look: int
    edition: object
    """It is the same object for as long as nothing changes that a file would hold."""


class Editor:
    def __init__(self, chain: Chain, check: Callable[[], None], looks: Looks | None = None) -> None:
        """`check` draws the chain, and raises if that fails. The passes of the `looks` can be changed too."""
        self.chain, self._looks = chain, looks or Looks(())
        self.changes = 0
        self._check = check
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._gesture: Any = None
        self._edition = self._saved_edition = object()
        self._own_values: dict[int, dict[str, Any]] = {}
        """By serial number, for each pass of a look or a chain file: the values that it came with."""
        self.note_own_values()

    def note_own_values(self) -> None:
        for whole in describe(Chain(self.chain, self._looks.all)).parts(off_too=True):
            if isinstance(whole.each, Chain) and whole.declared.path:
                for part in whole.parts(off_too=True):
                    self._own_values.setdefault(serial(part.each), part.settings())

    def own_value(self, each: Pass, name: str) -> Any:
        """That which `reset` gives."""
        return self._own_values.get(serial(each), {}).get(name, declaration_of(each).parameters[name].default)

    def _now(self, name: str) -> _Step:
        return _Step(name, Snapshot(self.chain, *self._looks.all.passes), self._looks.key, self._edition)

    def _go_back_to(self, step: _Step) -> None:
        if step.look != self._looks.key:
            self._looks.choose(step.look, at_once=True)
        step.settings.restore()
        self._edition = step.edition

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @contextmanager
    def change(self, name: str, gesture: Any = None) -> Iterator[None]:
        """Changes of one `gesture`, such as a drag, are undone together. Any other is taken back if it fails."""
        before = self._now(name)
        try:
            yield
            if gesture is None:
                self._check()
        except BaseException:
            self._go_back_to(before)
            raise
        self._remember(before, gesture)
        self.note_own_values()
        self._edition = object()

    def _remember(self, before: _Step, gesture: Any = None) -> None:
        if gesture is None or gesture != self._gesture:
            self._done = [*self._done[-_REMEMBERED:], before]
        self._gesture, self._undone = gesture, []
        self.changes += 1

    @property
    def is_unsaved(self) -> bool:
        return self._edition is not self._saved_edition

    def mark_saved(self) -> None:
        self._saved_edition, self._gesture = self._edition, None

    def end_gesture(self) -> None:
        self._gesture = None

    def undo(self) -> str | None:
        """Gives the name of the change, if there was one."""
        return self._go(self._done, self._undone)

    def redo(self) -> str | None:
        return self._go(self._undone, self._done)

    def _go(self, toward: list[_Step], behind: list[_Step]) -> str | None:
        if not toward:
            return None
        step = toward.pop()
        behind.append(self._now(step.name))
        self._go_back_to(step)
        self._gesture = None
        self.changes += 1
        return step.name

    def choose_look(self, key: int) -> None:
        """It can be undone, but wants no saving. One that was switched off comes back as it first was."""
        self.note_own_values()
        if not (look := describe(self._looks.all.passes[key])).common("enabled"):
            with self.change(f"resetting {look.label}"):
                for part in look.parts(off_too=True):
                    vars(part.each).update({name: self.own_value(part.each, name) for name in part.parameters})
        if key != self._looks.key:
            self._remember(self._now(f"choosing the look {['none', *self._looks.names][key]}"))
            self._looks.choose(key)

    def set(self, each: Pass, name: str, value: Any, is_dragged: bool = False) -> None:
        with self.change(f"setting {_label(each)}.{name}", (id(each), name) if is_dragged else None):
            setattr(each, name, value)

    def reset(self, each: Pass, *names: str) -> None:
        with self.change(f"resetting {_label(each)}"):
            vars(each).update({name: self.own_value(each, name) for name in names})

    def add(self, each: Pass) -> None:
        with self.change(f"adding {_label(each)}"):
            self.chain.passes.append(each)

    def remove(self, chain: Chain, index: int) -> None:
        with self.change(f"removing {_label(chain.passes[index])}"):
            del chain.passes[index]

    def move(self, chain: Chain, index: int, to: int) -> None:
        if index != (to := min(max(to, 0), len(chain.passes) - 1)):
            with self.change(f"moving {_label(chain.passes[index])}"):
                chain.passes.insert(to, chain.passes.pop(index))

    def replace(self, chain: Chain) -> None:
        """It takes the place of the look as well, since a saved chain holds that."""
        with self.change("loading a chain"):
            adopt(self.chain, chain)
            self._looks.choose(0, at_once=True)

    def clear(self) -> list[str]:
        """Gives the names of the passes that stay, since they hide something."""
        whole = describe(self._looks.with_current(self.chain))
        kept = [part for each in whole.members() for part in _hiding_members(each)]
        with self.change("clearing the chain"):
            self.chain.passes = [part.each for part in kept]
            self._looks.choose(0, at_once=True)
        return [part.label for part in kept]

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


def _hiding_members(each: Description) -> list[Description]:
    if each.is_group and each.is_plain:
        return [part for member in each.members() for part in _hiding_members(member)]
    return [each] if hides(each) else []


def _label(each: Pass) -> str:
    return declaration_of(each).label


def _made(name: str, **settings: Any) -> Pass:
    return effect_class(name)(**settings)
