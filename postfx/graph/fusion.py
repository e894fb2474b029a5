"""Joining several `effect()` functions into one program. Text in, text out: nothing here needs a context."""

import functools
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..gl.declarations import declarations, isolated, prefix
from ..gl.source import Source, join
from .analysis import analysis

InputLayout = Literal["texture", "region", "planes", "blocks", "colors"]
OutputLayout = Literal["texture", "yuv", "bytes"]
_READERS = ("source_pixel", "source_in_block")


class Stage(NamedTuple):
    """One pass, as far as the text of the program depends on it."""

    source: Source
    blend: str = "normal"
    masked: bool = False
    fades: bool = False
    """False if its opacity is known to stay at 1, with no mask."""
    clamps: bool = False
    rounds: bool = False
    """Whether its result is rounded to 8 bits, as the texture after it would be if it were drawn alone."""
    maps_color: bool = False
    """Whether its colour depends on nothing but the pixel's colour, and it leaves alpha alone."""
    is_tabled: bool = False
    """Whether a table may take its place. It then takes and gives whole bytes, so that either way is the same."""
    mask_fits: bool = False
    """Whether its mask has a texel for each pixel, and so needs no filtering."""


StageInUse = tuple[Stage, dict[str, Any], str]
"""With its uniforms and its label."""


class Fusion(NamedTuple):
    """All that the text of a fused program depends on."""

    stages: tuple[Stage, ...]
    layout: InputLayout
    has_alpha: bool
    is_specialized: bool
    """Whether a stage that does not fade is compiled without the code for it."""


@functools.cache
def own_shader(name: str) -> str:
    return (Path(__file__).parent / "shaders" / name).read_text(encoding="utf-8")


def prelude(reads_frames: bool = False) -> str:
    return own_shader("prelude.glsl") + (own_shader("source_at.glsl") if reads_frames else "")


@functools.lru_cache(maxsize=256)
def fragment(fusion: Fusion, writes: OutputLayout, target_format: str) -> Source:
    """Stage n, from 1, has `prefix(n)` on its uniforms, and `pf_opacityN` and `pf_maskN`."""
    target_clamps = not target_format.endswith("f")
    stages = fusion.stages
    if stages:
        last = stages[-1]
        # Blending needs the clamp for its own sake.
        clamps = last.clamps and not (target_clamps and last.blend == "normal")
        # A GPU may round a value near the middle either way as it writes it, and fused stages could not follow.
        writes_bytes = writes == "texture" and target_format == "rgba8"
        rounds = last.rounds if writes_bytes else last.is_tabled and writes == "yuv"
        stages = (*stages[:-1], last._replace(clamps=clamps, rounds=rounds))
    # One stage from YUV to YUV has nothing to match, and is spared the rounding to RGB.
    rounds_input = bool(stages) and fusion.stages[0].rounds and not (writes == "yuv" and len(stages) == 1)
    code = _chain(fusion._replace(stages=stages), rounds_input)
    if writes != "texture":
        code = ["#define IN_BLOCKS", *code, own_shader("shade_block.glsl")]
    return join([*code, own_shader(f"write_{writes}.glsl")])


@functools.lru_cache(maxsize=256)
def inlined(fusion: Fusion, effect: Source) -> Source:
    """A material's `effect()`, whose reads work the stages out in a draw of any size. `pf_size` is their size."""
    head, *code = _chain(fusion._replace(is_specialized=True), bool(fusion.stages) and fusion.stages[0].rounds)
    sized = ["uniform vec2 pf_size;", "#define resolution pf_size", *code, *_reading("pf_chain"), "#undef resolution"]
    return join([head, *sized, effect, own_shader("material_main.glsl")])


@functools.lru_cache(maxsize=1024)
def uniform_names(source: Source, n: int) -> tuple[tuple[str, str], ...]:
    """Those of stage n: each as the program has it, and as the pass does."""
    own = [(prefix(n) + uniform.name, uniform.name) for uniform in declarations(source).uniforms]
    return (f"pf_opacity{n}", "pf_opacity"), (f"pf_mask{n}", "mask"), *own


def _reading(function: str) -> list[str]:
    """Sends the reads that follow through a function of a colour and its place."""
    readers = own_shader("through.glsl").replace("THROUGH", function)
    return [readers, *(f"#undef {name}\n#define {name} {function}_{name}" for name in _READERS)]


def _function(name: str, body: list[str]) -> list[str]:
    return [f"vec4 {name}(vec4 color, vec2 uv) {{", "    vec4 result; vec2 at;", *body, "    return color;", "}"]


def _chain(fusion: Fusion, rounds_input: bool) -> list[Source | str]:
    """Begins with the prelude, and ends with `pf_chain()`, which takes a pixel through all of the stages."""
    facts = [analysis(stage.source) for stage in fusion.stages]
    is_yuv = fusion.layout in ("planes", "blocks")
    parts: list[Source | str] = [prelude(any(each.reads_frames for each in facts))]
    parts += ["#define PF_HAS_ALPHA"] if fusion.has_alpha else []
    parts += [own_shader("mixing.glsl"), own_shader(f"read_{fusion.layout}.glsl")]
    body = ["    color = pf_rounded(color);"] if is_yuv and rounds_input else []
    if fusion.stages and fusion.stages[0].is_tabled and fusion.layout != "colors":
        body = ["    color = pf_rounded(color);"]
    last_reader = max((n for n, each in enumerate(facts, 1) if each.reads), default=0)
    for n, stage in enumerate(fusion.stages, 1):
        found = declarations(stage.source)
        macros = sorted(found.macros)
        if facts[n - 1].reads and (n > 1 or is_yuv):
            parts += [*_function(f"pf_before{n}", body), *_reading(f"pf_before{n}")]
            macros += _READERS
            body = [f"    color = pf_before{n}(color, uv);"]
        parts.append(f"uniform float pf_opacity{n}; uniform sampler2D pf_mask{n};")
        texel = f"texelFetch(pf_mask{n}, ivec2(uv * resolution), 0)"
        texel = texel if stage.mask_fits else f"textureLod(pf_mask{n}, uv, 0.0)"
        amount = f"pf_opacity{n} * pf_coverage({texel})" if stage.masked else f"pf_opacity{n}"
        # What is worked out several times for each pixel must be as short as it can be.
        mixes = stage.fades or not (fusion.is_specialized or last_reader > 1)
        if "discard" in found.words:  # it drops this pass's result, not the whole group's
            parts.append(f"bool pf_discarded{n};\n#define discard pf_discarded{n} = true")
            body.append(f"    pf_discarded{n} = false;")
            amount, mixes = f"pf_discarded{n} ? 0.0 : {amount}", True
            macros.append("discard")
        parts += [isolated(stage.source, n), *(f"#undef {macro}" for macro in macros)]
        name = f"{prefix(n)}effect" if "effect" in found.names else "effect"
        body.append(f"    result = color; at = uv; result = {name}(result, at);")  # copies, in case they are inout
        if stage.blend != "normal":
            body += ["    result = clamp(result, 0.0, 1.0);"] if stage.clamps else []
            body.append(f"    result = pf_blended(color, result, pf_{stage.blend}(color.rgb, result.rgb));")
        body.append(f"    color = pf_mix(color, result, {amount});" if mixes else "    color = result;")
        body += ["    color = clamp(color, 0.0, 1.0);"] if stage.clamps else []
        body += ["    color = pf_rounded(color);"] if stage.rounds else []
    return [*parts, *_function("pf_chain", body)]
