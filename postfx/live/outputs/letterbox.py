"""A picture inside bars, for a window or an output of another shape."""

from pathlib import Path

from ...gl.screen import Screen
from ...graph.draw import RenderTexture
from ...graph.material import Material, draw_material

_PRESENT = Path(__file__).with_name("present.frag").read_text(encoding="utf-8")
_WHOLE, _SPLIT = Material(_PRESENT), Material(f"#define SPLIT\n{_PRESENT}")


def letterbox(picture: tuple[int, int], room: tuple[int, int]) -> tuple[int, int, int, int]:
    """Left, bottom, width and height of the largest centred copy of the picture that fits."""
    scale = min(room[0] / picture[0], room[1] / picture[1])
    width, height = (max(round(side * scale), 1) for side in picture)
    if room[0] - width <= 2 + 4 * (scale > 1) and room[1] - height <= 2 + 4 * (
        scale > 1
    ):  # the same shape, but for rounding
        width, height = room
    return (room[0] - width) // 2, (room[1] - height) // 2, width, height


def present(
    picture: RenderTexture | None,
    target: RenderTexture | Screen,
    size: tuple[int, int],
    before: RenderTexture | None = None,
    split: float = 0.0,
    is_mirrored: bool = False,
) -> None:
    box = letterbox(picture.size if picture else size, size)
    uniforms = {"box": box, "before": before, "split": split, "is_mirrored": is_mirrored}
    draw_material(_SPLIT if before else _WHOLE, picture, target, size, uniforms)
