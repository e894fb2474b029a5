"""Hook files as passes. Those that follow each other in a chain are drawn as one."""

import functools
from collections.abc import Sequence
from typing import Any

from ...graph.buffers import NamedDraws
from ...graph.draw import RenderTexture
from ...graph.graph import current_graph
from ...graph.loaded import LoadedPass, declare_loaded
from ...graph.passes import Pass
from ...parameters.declaration import declaration_of
from ..imported_pass import ImportedScaler, program_of
from ..program import DrawContext
from .hooks import HookRow, Value

_ROW = "__row__"


class HookPass(ImportedScaler):
    @staticmethod
    def _join(passes: Sequence[Any]) -> Pass:
        """The same pass in every frame, so that it keeps its storage textures."""
        row: _Row | None = vars(passes[0]).get(_ROW)
        if row is None or list(map(id, row.members)) != list(map(id, passes)):
            row = vars(passes[0])[_ROW] = _Row(passes)
        return row


class _Row(LoadedPass):
    light_range = "display"

    def __init__(self, passes: Sequence[HookPass]) -> None:
        declared = [declaration_of(each) for each in passes]
        remembers = any(each.preroll is None for each in declared)
        label = " + ".join(each.label for each in declared)
        declare_loaded(self, (), None, (), preroll=None if remembers else 0, label=label)
        vars(self).update(members=list(passes), row=HookRow([program_of(each) for each in passes]))

    def _values(self) -> list[Value]:
        return [functools.partial(Pass.value, each) for each in self.members]

    def output_size(self, width: int, height: int) -> tuple[int, int]:
        size: tuple[int, int] = self.row.output_size((width, height), self._values())
        return size

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        graph = current_graph()
        context = DrawContext(graph.frame, src.size, dst.size, {}, lambda value: graph.texture(value).size)
        NamedDraws(graph, self.row.draws(context, self._values()), src, dst).add_all(keeps_opaque=False)
