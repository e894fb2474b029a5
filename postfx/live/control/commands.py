"""All that can be asked of a live run. The keys, the panel, the page, `postfx control`, OSC and `Remote` come here.

They are for the thread that draws, between two frames.
"""

import math
import numbers
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ...chain.chain import Chain
from ...chain.files import chain_from_text, chain_text
from ...chain.names import effects, looks
from ...chain.registry import new_pass, typed_value
from ...errors import ParameterError, PostFXError, suggestion
from ...files.confinement import check_file, confined
from ...graph.description import describe
from ...graph.files_used import all_files, source_files
from ...graph.passes import Pass
from ...parameters.parameter import ANIMATED, Parameter
from ...signals.controllers import Midi, Osc
from ...system.plugins import registered_name
from ..engine.session import Session
from ..setup.show import Show
from ..sources.feed import Feed
from .editor import Editor
from .offers import offers
from .own_files import OwnFiles
from .pass_names import PassNames, Placed, find, walk
from .pointing import Pointing, checked_numbers
from .render_command import RenderCommand

_CHAIN_FILE = "look.toml"
_MOST_LOOKS = 64


class Commands:
    def __init__(self, show: Show, session: Session) -> None:
        self.show, self.session = show, session
        self.editor = Editor(session.chain, session.check, session.looks)
        self.own_files = OwnFiles(show, session.looks)
        self.pointing = Pointing(session, self.own_files.uploads)
        self._render_command = RenderCommand(show, session, self.own_files.uploads)
        self.is_quitting = False
        self.learning: str | None = None
        """The parameter that gets the next knob to be turned."""
        self._names = PassNames()

    # Names

    def passes(self) -> dict[str, Placed]:
        """The chain's, and then those of the look that is on."""
        look, chain = self.session.looks.current, self.session.chain
        own = (place for number, each in enumerate(chain.passes) for place in walk(each, chain, number))
        return self._names.of([*own, *(() if look is None else walk(look))])

    def _find(self, name: str | int) -> Placed:
        return find(self.passes(), self.session.chain, name)

    def _parameter(self, target: str) -> tuple[Pass, Parameter]:
        name, dot, parameter = target.rpartition(".")
        if not dot:
            raise ParameterError(f"Write PASS.PARAMETER, as in bloom.intensity, not '{target}'.")
        each = self._find(name).each
        return each, describe(each).declared.parameter(parameter.strip())

    def _checked(self, each: Pass) -> Pass:
        """A shader or a chain file names further files."""
        for path in all_files(describe(each)):
            check_file(path)
        if any(
            self.own_files.uploads.holds(path)
            for part in describe(each).parts(off_too=True)
            for path in source_files(part)
        ):
            raise ParameterError("A file that was uploaded is data, and is never run as a shader or read as a chain.")
        return each

    def _in_chain(self, name: str | int) -> tuple[Chain, int]:
        if (place := self._find(name)).chain is None:
            raise ParameterError(f"'{name}' is a look or a texture, and has no place in a chain.")
        return place.chain, place.number

    # The run

    def hide(self, is_hidden: bool = True) -> None:
        self.session.hide(bool(is_hidden))

    def pause(self, is_paused: bool = True) -> None:
        self.session.pause(bool(is_paused))

    def seek(self, time: float) -> None:
        if not (isinstance(feed := self.session.feed, Feed) and feed.duration):
            raise ParameterError(f"{feed.name} is not a video file, so it has no other time to go to.")
        if not (isinstance(time, numbers.Real) and math.isfinite(time)):
            raise ParameterError(f"A time is a number of seconds, not {time!r}.")
        feed.seek(time)

    def record(self, is_on: bool = True) -> None:
        if bool(is_on) != self.session.outputs.is_recording:
            self.session.toggle_recording()

    def snapshot(self) -> None:
        self.session.screenshot()

    def quit(self) -> None:
        self.is_quitting = True

    def look(self, name: str | int) -> None:
        """One of the run's, by name or key; "none"; a built-in look; or a chain file."""
        on_hand = self.session.looks
        try:
            key = on_hand.key_of(name)
        except ParameterError:
            key = self._new_look(str(name))
        self.editor.choose_look(key)
        self.session.messages.say(f"Look: {['none', *on_hand.names][key]}")

    def _new_look(self, name: str) -> int:
        on_hand, is_built_in = self.session.looks, registered_name(name) in looks()
        if not (is_built_in or name.lower().endswith(".toml")):
            raise ParameterError(f"There is no look '{name}'. {suggestion(name, [*on_hand.names, *looks(), 'none'])}")
        if len(on_hand.names) >= _MOST_LOOKS:
            raise ParameterError(f"A run holds at most {_MOST_LOOKS} looks.")
        look = self._checked(new_pass(registered_name(name) if is_built_in else self.own_files.located(name)))
        self.session.try_out(look)  # so that the answer comes when it is ready
        return on_hand.add(look)

    # The chain

    def _typed(self, each: Pass, parameter: Parameter, value: Any) -> Any:
        label = describe(each).label
        if isinstance(value, str):
            is_file = parameter.kind in ("file", "font", "texture") or parameter.names_a_person(value)
            text = self.own_files.located(value) if is_file else value
            value = typed_value(parameter, text, label) if value else parameter.default
        return parameter.check(self._checked(value) if isinstance(value, Pass) else value, label)

    def set(self, target: str, value: Any, is_dragged: bool = False) -> None:
        """A text means what it does on the command line. Values that are dragged are undone together."""
        each, parameter = self._parameter(target)
        value = self._typed(each, parameter, value)
        is_number = parameter.kind in ANIMATED and not callable(value)  # which needs no trial draw
        self.editor.set(each, parameter.name, value, is_dragged=is_number)
        if not is_dragged:
            self.editor.end_gesture()

    def perform(self, target: str, value: Any) -> None:
        """As a fader sets it: a number is brought into range, and is no edit, to be undone or saved."""
        each, parameter = self._parameter(target)
        if parameter.kind in ANIMATED and not isinstance(value, str):
            setattr(each, parameter.name, parameter.hold(value, describe(each).label))
        else:
            is_switch = parameter.kind == "bool" and isinstance(value, numbers.Real)
            self.set(target, float(value) >= 0.5 if is_switch else value)

    def reset(self, target: str) -> None:
        """A parameter, or a whole pass."""
        if target in self.passes() or "." not in target:
            each = self._find(target).each
            self.editor.reset(each, *describe(each).parameters)
        else:
            each, parameter = self._parameter(target)
            self.editor.reset(each, parameter.name)

    def add(self, name: str, settings: Mapping[str, str] | None = None) -> None:
        """At the end of the chain: an effect, a look, a shader or a chain file."""
        is_named = registered_name(name) in (*effects(), *looks())
        made = new_pass(name if is_named else self.own_files.located(name))
        for key, text in (settings or {}).items():
            setattr(made, key, self._typed(made, describe(made).declared.parameter(key), text))
        self.editor.add(self._checked(made))

    def remove(self, name: str | int) -> None:
        self.editor.remove(*self._in_chain(name))

    def move(self, name: str | int, place: int) -> None:
        """To that place in its chain, from 1."""
        self.editor.move(*self._in_chain(name), int(place) - 1)

    def undo(self) -> None:
        undone = self.editor.undo()
        self.session.messages.say(f"Undid {undone}" if undone else "There is nothing to undo")

    def redo(self) -> None:
        redone = self.editor.redo()
        self.session.messages.say(f"Redid {redone}" if redone else "There is nothing to redo")

    def replace(self, chain: Chain) -> None:
        self.editor.replace(chain)

    def upload(self, text: str, name: str = "That") -> None:
        """A chain file's text, and what the client calls it."""
        path = self.own_files.folder / _CHAIN_FILE
        if not re.search(r"^\W*version\W*=", text, re.MULTILINE):
            raise ParameterError(f"{name[:80]} is not a chain file.")
        try:
            chain = chain_from_text(text.removeprefix("\ufeff"), path, Chain)
        except PostFXError as error:
            raise type(error)(str(error).replace(str(path), name[:80])) from None
        self._checked(chain)
        self.replace(chain)

    def clear(self) -> None:
        if kept := self.editor.clear():
            self.session.messages.say(f"Cleared, but for what hides: {', '.join(kept)}")

    # Pointing at the picture, in its uv

    def tap(self, target: str, place: Sequence[float]) -> None:
        """Gives a parameter the person, the colour or the place that is there."""
        each, parameter = self._parameter(target)
        value = self.pointing.tapped(each, parameter, checked_numbers(place, 2))
        with confined(None), self.editor.change(f"setting {target}"):  # a portrait is newer than the command
            for other in describe(each).parameters.values():
                if other.may_be_person and parameter.may_be_person:  # a pass has one use for a person at a time
                    setattr(each, other.name, other.default)
            setattr(each, parameter.name, value)

    def drag(self, target: str, place: Sequence[float], is_dragged: bool = False) -> None:
        """Moves a point or a shape."""
        each, parameter = self._parameter(target)
        self.editor.set(each, parameter.name, self.pointing.dragged(each, parameter, checked_numbers(place, 2)), True)
        if not is_dragged:
            self.editor.end_gesture()

    def draw(self, target: str, shape: str, box: Sequence[float]) -> None:
        """A "rect", an "ellipse" or a "track", by its centre and size."""
        each, parameter = self._parameter(target)
        old = getattr(each, parameter.name)
        self.editor.set(each, parameter.name, self.pointing.shape(each, old, shape, checked_numbers(box, 4)))

    # Knobs

    def offers(self, target: str) -> list[str]:
        return offers(self._parameter(target)[1], self.session.drawn)

    def learn(self, target: str | None) -> None:
        knobs = self.session.knobs
        if target is not None and not (knobs.has_midi or knobs.has_osc):
            raise ParameterError("There is no knob to learn. Start postfx with --midi or --osc.")
        if target is not None and self._parameter(target)[1].kind not in ANIMATED:
            raise ParameterError(f"{target} is not a number, so it cannot follow a knob.")
        self.learning, knobs.last_turned = target, None

    def finish_learning(self) -> None:
        """Once a knob has been turned."""
        target, knob = self.learning, self.session.knobs.last_turned
        if target is None or knob is None:
            return
        self.learning = None
        try:
            span = self._parameter(target)[1].span or (0, 1)
            self.set(target, Midi(knob, *span) if isinstance(knob, int) else Osc(knob, *span))
        except PostFXError as error:
            self.session.messages.complain(str(error))

    # What it has come to

    def download(self) -> str:
        """A chain file's text, with the look that is on. It takes uploads to lie beside it."""
        whole, folder = self.session.looks.with_current(self.session.chain), self.own_files.folder
        return self.own_files.uploads.renamed_in(chain_text(whole, folder / _CHAIN_FILE, Chain), folder, "")

    def render_command(self) -> str:
        return self._render_command.text()
