"""The stages at the two ends of a frame's graph, between a file's colours and the working space."""

import functools
from typing import Any

from ..gl.planes import Pixels, Planes
from ..gl.source import parse
from .draw import RenderTexture
from .fusion import Stage, own_shader
from .record import Mode
from .settings import InputSettings
from .virtual import input_texture, with_stage


@functools.cache
def _stage(name: str) -> Stage:
    text = own_shader(f"{name}.frag")
    return Stage(parse(text if name in ("dither", "over_black") else own_shader("transfer.glsl") + text, name))


class Conversions:
    def __init__(self, settings: InputSettings, mode: Mode) -> None:
        self._settings, self._mode = settings, mode
        self._input: dict[str, RenderTexture] = {}

    def _with(self, picture: RenderTexture, name: str, values: dict[str, Any]) -> RenderTexture:
        mode = self._mode
        stage = _stage(name)._replace(clamps=mode.clamps, rounds=mode.format == "rgba8")
        return with_stage(picture, stage, values, name, mode.format, mode.fuse)

    @property
    def _keeps_whites(self) -> bool:
        """Those of an SDR video that lie above its white."""
        return not (self._mode.clamps or self._settings.tone_map)

    @property
    def overshoot(self) -> tuple[float, float]:
        """How far below 0 and above 1 the colours of YUV are kept."""
        return (2.0, 2.0) if self._settings.hdr_in else (0.0, 2.0 * self._keeps_whites)

    def from_input(self, pixels: Pixels, order: str, out: Pixels | None) -> RenderTexture:
        settings, overshoot = self._settings, self.overshoot
        picture = input_texture(pixels, order, isinstance(out, Planes) and not any(overshoot), overshoot)
        if isinstance(pixels, Planes) and self._keeps_whites:
            picture.format = self._mode.format
        if settings.section == "after retiming":
            return picture
        if settings.tone_map:
            return self._with(picture, "hdr", settings.tone_map._asdict())
        if not settings.hdr_in:
            return picture
        if not settings.hdr_out:
            return self._with(picture, "from_hdr", settings.hdr_in._asdict())
        decoded = self._with(coded := picture._drawn(), "from_hdr", settings.hdr_in._asdict())._drawn()
        self._input = {"coded": coded, "decoded": decoded}
        return decoded

    def to_output(self, picture: RenderTexture, is_opaque: bool, is_for_display: bool) -> RenderTexture:
        """It `is_for_display` if a pass has already brought its light within white."""
        settings = self._settings
        if settings.section == "before retiming":
            return picture
        if not (is_opaque or settings.holds_alpha):
            picture = self._with(picture, "over_black", {"as_light": settings.linear_in})
        if settings.hdr_out:
            return self._with(picture, "to_hdr", settings.hdr_out._asdict() | self._input)
        return self._with(picture, "roll_off", {}) if settings.rolls_off and not is_for_display else picture

    def dithered(self, picture: RenderTexture, out: Pixels | None) -> RenderTexture:
        is_limited = isinstance(out, Planes) and not out.encoding.full_range
        return self._with(picture, "dither", {"level": 1 / (219 if is_limited else 255)})
