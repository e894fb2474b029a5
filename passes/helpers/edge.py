"""The person's edge: growing and feathering the mask, and the colours just inside it."""

from pathlib import Path
from typing import Any

from postfx import Material, RenderTexture, blit, temporary

from .gaussian import blurred

_SHIFT, _GATHER, _FINISH = (
    Material(Path(__file__).with_name(f"edge_{step}.frag")) for step in ("shift", "gather", "finish")
)
_ROWS = 135  # of the small pictures
_RIM = 0.005  # frame heights: the sigma of the band in which the room's colour is looked for


def shaped(person: RenderTexture, size: tuple[int, int], grow: float, feather: float) -> RenderTexture:
    """Both are in frame heights."""
    if not (grow or feather):
        return person
    blit(person, mask := temporary(*size, "rgba8"))
    # Across a blurred edge the level tells the distance from it, so a threshold moves the edge.
    sigma = max(abs(grow) / 1.5, feather / 3) * size[1]
    soft, scale = blurred(mask, max(sigma, 0.6))
    shape = {"grow": grow * size[1] / max(sigma, 0.6), "width": max(feather * size[1], 1.5) / max(sigma, 0.6)}
    blit(soft, result := temporary(*size, "rgba8"), _SHIFT, scale=scale, **shape)
    return result


def edge_uniforms(src: RenderTexture, person: RenderTexture) -> dict[str, Any]:
    """Those of room.glsl, besides the room."""
    rows = min(src.height, _ROWS)
    size, rim = (round(rows * src.width / src.height), rows), max(_RIM * src.height, 1.2)
    blit(src, weighted := temporary(*size, "float"), _GATHER, person=person, margin=(rim / src.width, rim / src.height))
    soft, scale = blurred(weighted, 1.9)
    blit(
        soft,
        inside := temporary(*size),
        _FINISH,
        scale=scale,
        person=person,
        margin=(rim / src.width, rim / src.height),
    )
    return {"person": person, "inside": inside}
