"""mpv's user shaders: one file, and several that share a player."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ...errors import ShaderError, suggestion
from ...gl.declarations import declarations
from ...graph.draw import Draw, Size
from ..program import DrawContext, ScalingProgram
from ..scaling import AskedSize
from .hook_file import read_hooks
from .player import STAGES, Layout, Loaded, Player, is_side, words_of

Value = Callable[[str], Any]

_NEVER_THERE = ("ALPHA", "ALPHA_SCALED", "XYZ")
_LIKELY_SCALES = (2, 3, 4)


class Hooks(ScalingProgram):
    minds_alpha = True

    def __init__(self, text: str, path: Path) -> None:
        self.file = file = read_hooks(text, path)
        self.asked = AskedSize(file.declarations)
        self.parameters = [*file.parameters, *self.asked.parameters]
        self.files = list(dict.fromkeys([path, *(each for hook in file.hooks for each in hook.code.files)]))
        remembers = file.images or any(declarations(hook.code).may_use("frame") for hook in file.hooks)
        self.preroll = None if remembers else 0
        for hook in file.hooks:
            for name in (name for name in hook.stages if name not in (*STAGES, *_NEVER_THERE)):
                raise ShaderError(f"{hook.where}: there is no stage '{name}' to hook. {suggestion(name, STAGES)}")
            for name in {word for word in words_of(hook) if word.isidentifier()} - {
                *file.declarations,
                *file.constants,
            }:
                raise ShaderError(f"{hook.where}: '{name}' is not a PARAM of this file.")
        if not any(stage in STAGES for hook in file.hooks for stage in hook.stages):
            raise ShaderError(f"{path} hooks only {', '.join(file.hooks[0].stages)}, which postfx does not have.")
        self._alone = HookRow([self])

    def output_size(self, size: Size, value: Value) -> Size:
        return self._alone.output_size(size, [value])

    def draws(self, context: DrawContext) -> list[Draw]:
        return self._alone.draws(context, [context.values.get])


class HookRow:
    """Files that share a player's stages, sizes and saved textures. Its methods take the values of each."""

    def __init__(self, programs: Sequence[Hooks]) -> None:
        self._programs, files = programs, [each.file for each in programs]
        self._hooks = [hook for file in files for hook in file.hooks]
        self._layout, self._has_said = Layout.of(self._hooks), False
        self._known = {*STAGES, *_NEVER_THERE, "HOOKED", "NATIVE_CROPPED", *(hook.save for hook in self._hooks)}
        self._known |= {name for file in files for name in (*file.tables, *file.images)}

    def _player(self, size: Size, screen: Size, values: Sequence[Value]) -> Player:
        files = [Loaded(each.file, value) for each, value in zip(self._programs, values, strict=True)]
        return Player(files, self._layout, size, screen)

    def output_size(self, size: Size, values: Sequence[Value]) -> Size:
        """A hook asks how large the screen is. The answer is the size that, given that answer, the hooks arrive at."""
        for hook in self._hooks:
            sized = (word.partition(".")[0] for word in words_of(hook) if is_side(word))
            for name in {*hook.binds, *sized} - self._known:
                raise ShaderError(
                    f"{hook.where}: this hook reads the texture '{name}', and nothing in the file saves it, nor in "
                    "one beside it in the chain."
                )

        def reached(screen: Size) -> Size:
            return self._player(size, screen, values).up_to_the_scaler().size

        def runs_on(screen: Size) -> bool:
            (player := self._player(size, screen, values)).all(is_opaque=True)
            return player.hooks_run > 0

        for program, value in reversed(list(zip(self._programs, values, strict=True))):
            if asked := program.asked(size, value):
                return asked
        for scale in _LIKELY_SCALES:
            if (result := reached((size[0] * scale, size[1] * scale))) != size and reached(result) == result:
                return result
        doubled = 2 * size[0], 2 * size[1]  # for hooks that only refine what the scaler has enlarged
        return doubled if not runs_on(size) and runs_on(doubled) else size

    def draws(self, context: DrawContext, values: Sequence[Value]) -> list[Draw]:
        frame, player = context.frame, self._player(context.size, context.out_size, values)
        chance = (round(frame.time * 1000) + 1) * 0.6180339887 % 1
        player.values = {"frame": frame.index, "random": chance, "target_size": context.out_size}
        draws = player.all(frame.opaque)
        if not (player.hooks_run or self._has_said):
            self._has_said, names = True, " and ".join(each.files[0].name for each in self._programs)
            sizes = " to ".join(f"{width}x{height}" for width, height in (context.size, context.out_size))
            logging.getLogger("postfx").warning(
                f"No hook of {names} runs from {sizes}. Ask for another size with scale=, width= or height=."
            )
        return draws
