"""Running a `ImportedProgram`, as a pass."""

from pathlib import Path
from typing import Any

from ..graph.buffers import NamedDraws
from ..graph.draw import RenderTexture
from ..graph.graph import current_graph
from ..graph.loaded import LoadedPass, declare_loaded
from ..graph.passes import Pass
from .imported import own_values
from .program import DrawContext, ImportedProgram, ScalingProgram

_PROGRAM = "__program__"  # GLSL reserves names with two underscores, so no uniform can take it


class ImportedShader(LoadedPass):
    light_range = "display"

    def __init__(self, program: ImportedProgram, path: Path) -> None:
        facts = {"preroll": program.preroll, "reads_step": program.reads_step, "needs": program.needs}
        declare_loaded(self, program.parameters, path, program.files, **facts)
        vars(self)[_PROGRAM] = program

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        graph, program = current_graph(), vars(self)[_PROGRAM]
        context = DrawContext(graph.frame, src.size, dst.size, own_values(self), lambda v: graph.texture(v).size)
        # Shaders made for a screen leave anything in alpha, so over an opaque frame it is not written.
        NamedDraws(graph, program.draws(context), src, dst).add_all(graph.frame.opaque and not program.minds_alpha)


class ImportedScaler(ImportedShader):
    def output_size(self, width: int, height: int) -> tuple[int, int]:
        program: ScalingProgram = vars(self)[_PROGRAM]
        return program.output_size((width, height), lambda name: Pass.value(self, name))


class ImportedCutter(ImportedShader):
    def makes_alpha(self) -> bool:
        return True


def program_of(each: ImportedShader) -> Any:
    return vars(each)[_PROGRAM]


def as_pass(program: ImportedProgram, path: Path) -> LoadedPass:
    if isinstance(program, ScalingProgram):
        return ImportedScaler(program, path)
    return (ImportedCutter if program.makes_alpha else ImportedShader)(program, path)
