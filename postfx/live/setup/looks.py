"""The looks on the keys 1 to 9, and the fade from one to another."""

import math
import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...chain.chain import Chain, like
from ...chain.names import looks as built_in_looks
from ...chain.registry import new_pass
from ...errors import ParameterError, suggestion
from ...graph.description import describe
from ...graph.hiding import hides
from ...graph.passes import Effect, Pass
from ...parameters.parameter import Number, Texture, param

FADE_SECONDS = 0.4
KEYS = 9
_SHADER = Path(__file__).with_name("crossfade.frag")


@dataclass
class Crossfade(Effect):
    """Each look is drawn whole. Faded one after the other, two that hide a face would let it through halfway."""

    old: Texture = param(None, "What is going.")
    new: Texture = param(None, "What is coming.")
    amount: Number = param(0.0, 0, 1, "How far the fade is.")

    def shader(self) -> Path:
        return _SHADER

    def makes_alpha(self) -> bool:
        return any(describe(each).makes_alpha for each in (self.old, self.new))


class Looks:
    def __init__(self, looks: Sequence[Pass | str | os.PathLike[str]], fade: float = FADE_SECONDS) -> None:
        if isinstance(looks, str):  # as on the command line; a file that exists is a file, even with a comma
            looks = [looks] if os.path.isfile(looks) else [name.strip() for name in looks.split(",") if name]
        if len(looks) > KEYS:
            raise ParameterError(f"--looks takes up to {KEYS} looks, one for each key, not {len(looks)}.")
        self.all = Chain(Chain(), *(each if isinstance(each, Pass) else new_pass(os.fspath(each)) for each in looks))
        """By key, with an empty chain at 0. It is never drawn as a whole."""
        self.given = len(looks)
        """Those after them were chosen by name during the run."""
        self._old = self._new = self._wanted = 1 if looks else 0
        self._fade, self._began = fade, -math.inf

    @property
    def names(self) -> list[str]:
        """From key 1."""
        return [describe(each).label.removesuffix(".toml") for each in self.all.passes[1:]]

    @property
    def is_changing(self) -> bool:
        return not self._old == self._new == self._wanted

    @property
    def key(self) -> int:
        """Of the look that is on, or is coming."""
        return self._wanted

    def key_of(self, name: str | int) -> int:
        """From a look's name, or the key itself."""
        keys = {"none": 0, **{each.casefold(): key for key, each in reversed(list(enumerate(self.names, 1)))}}
        keys |= {str(key): key for key in range(len(self.names) + 1)}
        if (key := keys.get(str(name).casefold().removesuffix(".toml"))) is None:
            raise ParameterError(
                f"There is no look '{name}' in this run. {suggestion(str(name), [*self.names, 'none'])}"
            )
        return key

    def add(self, look: Pass) -> int:
        """Returns its key."""
        self.all.passes.append(look)
        return len(self.all.passes) - 1

    @property
    def current(self) -> Pass | None:
        return self.all.passes[self._wanted] if self._wanted else None

    @property
    def may_hide(self) -> bool:
        """Whether what is on, or is fading, may conceal something. Of a user's own look that cannot be known."""
        looks = [self.all.passes[key] for key in {self._old, self._new, self._wanted} - {0}]
        is_ours = all(describe(look).declared.path in built_in_looks().values() for look in looks)
        return not is_ours or hides(describe(Chain(*looks)))

    def choose(self, key: int, at_once: bool = False) -> None:
        """There is no fade to or from a look that hides, since half of the other would show through it."""
        self._wanted = key
        if at_once or any(hides(describe(self.all.passes[each])) for each in (self._old, self._new, key)):
            self.finish_fade()

    def finish_fade(self) -> None:
        self._old = self._new = self._wanted

    def with_current(self, chain: Chain) -> Chain:
        """The chain, and after it the look that is on."""
        return _joined(chain, self.all.passes[self._wanted]) if self._wanted else chain

    def _advance(self) -> float:
        """How far the fade is. One that has begun is finished first."""
        if (now := time.perf_counter()) >= self._began + self._fade:
            self._old = self._new
        if self._old == self._new != self._wanted:
            self._new, self._began = self._wanted, now
        if not self._fade:
            self._old = self._new
        return min((now - self._began) / self._fade, 1) if self._fade else 1

    def after(self, chain: Chain, looks: Chain) -> Chain:
        """What to draw now. `looks` is `all`, or a reloaded copy of it."""
        amount = self._advance()
        if self._old != self._new:
            return _joined(chain, Crossfade(looks.passes[self._old], looks.passes[self._new], amount))
        return _joined(chain, looks.passes[self._new]) if self._new else chain

    def warm_ups(self, chain: Chain) -> Iterator[Chain]:
        """Between them they use every program that a key can call for."""
        none, *looks = self.all.passes
        yield chain
        for look in looks:
            yield _joined(chain, look)
            yield _joined(chain, Crossfade(none, look))


def _joined(chain: Chain, look: Pass) -> Chain:
    return like(chain, chain, look)
