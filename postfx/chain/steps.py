"""Drawing a plan."""

from collections.abc import Callable, Sequence
from typing import Any

from ..errors import ShaderError
from ..gl.declarations import prefix
from ..gl.draw import FULL_SCREEN, draw
from ..gl.material import blit
from ..gl.planes import BlockTarget
from ..gl.texture import RenderTexture
from ..gl.workspace import Workspace, current_workspace
from .base import Pass
from .fusion import Layout
from .plan import Mode, Step, is_shader, plan, signature, with_ends


def compiled(
    workspace: Workspace,
    passes: Sequence[Pass],
    mode: Mode,
    target_clamps: bool,
    reads: Layout = "texture",
    writes: Layout = "texture",
) -> list[Step]:
    """The plan, with every program compiled before anything is drawn."""

    def make(mode: Mode) -> list[Step]:
        steps = with_ends(plan(passes, mode, target_clamps), reads, writes)
        for step in steps:
            try:
                if not step.is_custom:
                    workspace.program(FULL_SCREEN, step.fragment)
            except ShaderError:
                if len(step.stages) < 2:
                    raise
                # Apart, either the pass at fault is named, or all compile and only their company was the trouble.
                return make(mode._replace(fuse=False))
        return steps

    key = ("plan", signature(passes, mode), target_clamps, reads, writes)
    return workspace.cached(key, lambda: make(mode), lambda _: None)


def draw_steps(
    workspace: Workspace,
    steps: Sequence[Step],
    src: RenderTexture | None,
    dst: RenderTexture | BlockTarget,
    size: tuple[int, int],
    ends: dict[str, Any],
    after_each: Callable[[str], None] | None = None,
) -> None:
    """`ends` holds the uniforms that convert YUV; `src` is None when the first step reads planes, or nothing."""
    pool, outer_scope, first = workspace.pool, workspace.scope, src
    try:
        for step in steps:
            history: list[RenderTexture] = []
            if step.keeps_history:
                workspace.scope = (outer_scope, step.scopes[-1])
                history = workspace.history("output", *size, workspace.float_format)
                ends = {**ends, "pf_previous": history[0]}
            target = history[1] if history else dst if step is steps[-1] else pool.acquire(*size, workspace.format)
            loans = pool.loans
            if step.is_custom:
                assert src is not None and isinstance(target, RenderTexture)
                workspace.scope = (outer_scope, step.scopes[0])
                type(step.passes[0]).on_render_image(step.passes[0], src, target)
            else:
                values = {**workspace.supplied(size), "pf_source": src, **ends}
                for index, each in enumerate(step.passes):
                    workspace.scope = (outer_scope, step.scopes[index])
                    _add_uniforms(values, workspace, each, index, src, size)
                draw(workspace, workspace.program(FULL_SCREEN, step.fragment), target, values)
            history.reverse()
            pool.release_since(loans)
            if src is not None and src is not first:
                pool.release(src)
            src = target if isinstance(target, RenderTexture) else None
            if after_each:
                after_each(step.label)
    finally:
        workspace.scope = outer_scope


def _add_uniforms(
    values: dict[str, Any], workspace: Workspace, each: Pass, index: int, src: Any, size: tuple[int, int]
) -> None:
    own = each._values(workspace.time)
    values[f"pf_opacity{index}"] = own["opacity"] if each._is_common("opacity") else 1.0
    values[f"pf_mask{index}"] = own["mask"]
    # Through the class, since a user's uniform may have taken the name of a method.
    kind: Any = type(each)
    if is_shader(each):
        own = {**workspace.supplied(size), **own, **kind.uniforms(each, *size)}
        own.update(kind.prepare(each, src))
    else:
        format = workspace.float_format if each._wants_output() else workspace.format
        own = {"drawn": workspace.pool.acquire(*size, format)}
        kind.on_render_image(each, src, own["drawn"])
    names = prefix(index)
    for name, value in own.items():
        values[names + name] = value


def draw_within(passes: Sequence[Pass], src: RenderTexture, dst: RenderTexture, mode: Mode) -> None:
    """Draws passes as one step of another pass."""
    workspace = current_workspace()
    outer_format = workspace.format
    workspace.format = outer_format if mode.clamp else workspace.float_format
    try:
        steps = compiled(workspace, passes, mode, target_clamps=False)
        if src.size != dst.size:
            blit(src, src := workspace.pool.acquire(*dst.size, workspace.format))
        draw_steps(workspace, steps, src, dst, dst.size, {})
    finally:
        workspace.format = outer_format
