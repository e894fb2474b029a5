"""Plain GLSL with `main()`, as glslViewer runs it."""

import re
from pathlib import Path

from ..chain.shader_pass import uniform_parameter
from ..gl.declarations import declarations
from ..gl.draw import draw
from ..gl.samplers import as_texture
from ..gl.source import Source, join
from ..gl.texture import RenderTexture
from ..gl.workspace import current_workspace
from .imported import QUAD, Imported, date, final_state, frame_step, free_name, modernized

_SUPPLIED = re.compile(r"u_(time|delta|frame|date|resolution|mouse|tex0|\w+Resolution)")
_VARYING = re.compile(r"(?:^|(?<=;))\s*(?:in|varying)\s+(?:\w+p\s+)?(vec[234])\s+(\w+)\s*;", re.MULTILINE)
_VERTEX_VALUES = {"v_color": "vec4(1.0)", "v_normal": "vec4(0.0, 0.0, 1.0, 0.0)", "v_position": "gl_Position"}


class PlainShader(Imported):
    def __init__(self, source: Source, path: Path) -> None:
        found = declarations(source)
        own = [uniform for uniform in found.uniforms if not _SUPPLIED.fullmatch(uniform.name)]
        self._declare(map(uniform_parameter, own), path, source.files)
        self._remembers = bool(found.words & {"u_frame", "u_delta"})
        old_style = bool(found.words & {"gl_FragColor", "gl_FragData"}) and not re.search(
            r"^\s*out\s", source.text, re.M
        )
        self._fragment = join(["out vec4 pf_result;" * old_style, modernized(source)])
        varyings = {name: kind for kind, name in _VARYING.findall(source.text)}
        self._vertex = join(
            [
                *(f"out {kind} {name};" for name, kind in varyings.items()),
                "in vec2 pf_corner;\nvoid main() {\n    gl_Position = vec4(2.0 * pf_corner - 1.0, 0.0, 1.0);",
                *(f"{n} = {k}({_VERTEX_VALUES.get(n, 'vec4(pf_corner, 0.0, 1.0)')});" for n, k in varyings.items()),
                "}",
            ]
        )

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        workspace = current_workspace()
        values = {free_name(name): value for name, value in self._own_values(workspace).items()}
        for name in (name for name in list(values) if name.startswith("u_tex")):
            if self._declared[name].kind == "texture":
                values[name] = as_texture(workspace, values[name])
                values[f"{name}Resolution"] = values[name].size
        values |= {
            "u_time": workspace.time,
            "u_delta": frame_step(workspace),
            "u_frame": workspace.frame_index,
            "u_date": date(workspace),
            "u_resolution": dst.size,
            "u_mouse": workspace.mouse[:2],
            "u_tex0": src,
            "u_tex0Resolution": src.size,
        }
        draw(workspace, workspace.program(self._vertex, self._fragment), dst, values, final_state(workspace, dst), QUAD)
