"""The show reel that `postfx demo` plays."""

from ..chain.chain import Chain
from ..chain.registry import parse_effect
from ..graph.draw import RenderTexture
from ..graph.graph import current_time
from ..graph.passes import Pass

_SCENE_SECONDS = 1.5
_SCENES = (
    "matrix_rain:rows=30,reveal=0.6 bloom",
    "god_rays:center=0.68,0.53 chromatic_aberration vignette grain",
    "color_grade:temperature=-0.6,exposure=-0.4 rain:count=4000 bloom",
    "halftone:rows=70",
    "glitch:amount=0.4 crt",
    "ascii bloom",
)
SECONDS = _SCENE_SECONDS * len(_SCENES)


class Demo(Pass):
    def __init__(self) -> None:
        self._scenes = [Chain(*map(parse_effect, scene.split())) for scene in _SCENES]

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        self._scenes[int(current_time() / _SCENE_SECONDS) % len(self._scenes)].on_render_image(src, dst)
