"""What has changed between releases. A chain file names only what was set, so it relies on its own defaults."""

from collections.abc import Container
from pathlib import Path
from typing import Any

from ..graph.description import Description, describe
from ..graph.passes import Pass
from ..signals.faces import Faces
from ..signals.mask_file import may_move
from ..store.pictures import Decoded
from .names import effects

_EARLIER_DEFAULTS: dict[int, dict[str, dict[str, Any]]] = {
    1: {name: {"adapt": 0.0} for name in ("bloom", "god_rays", "matrix_rain", "digit_matrix", "rain")},
    2: {
        "posterize": {"keep_hue": False},
        "grain": {"film": False},
        "tonemap": {"keep_grey": False},
        "lens_distortion": {"keep_edges": False},
        "rain": {"pale": False},
        "background": {"wrap": 0.0},
        "text": {"size": 0.07},
    },
    3: {"chroma_key": {"key": (0.0, 1.0, 0.0)}},
}
"""By the last version of the chain file that had them."""
_EARLIER_STRENGTHS = {"blur": ("sigma", 8.0), "pixelate": ("rows", 45.0), "lens_blur": ("radius", 0.025)}
_STILLS = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff")


def earlier_defaults(each: Pass, version: int = 1) -> dict[str, Any]:
    """Those of that version, where they are not today's."""
    found: dict[str, Any] = {}
    for last, by_effect in _EARLIER_DEFAULTS.items():
        for name, defaults in by_effect.items():
            found |= defaults if version <= last and isinstance(each, effects()[name]) else {}
    return found


def migrate(each: Pass, version: int, given: set[str]) -> None:
    """Makes a pass from an older file draw what it drew then. `given` are the parameters that the file sets."""
    for name, value in earlier_defaults(each, version).items():
        if name not in given:
            setattr(each, name, value)
    if version <= 2 and _blurs_a_picture(each):
        vars(each)["blur"] = None  # it left the picture sharp


def keep_strengths(chain: Pass, version: int, stated: Container[int]) -> None:
    """Up to version 3, a blur or a mosaic with no strength grew only under `@faces`.

    `stated` are the ids of the passes that the file itself holds, and not a file that it names.
    """
    if version > 3:
        return
    for part in describe(chain).parts(off_too=True):
        if id(part.each) not in stated or part.label not in _EARLIER_STRENGTHS:
            continue
        name, usual = _EARLIER_STRENGTHS[part.label]
        if isinstance(part.each.mask, Faces):
            if getattr(part.each, name) == usual:
                setattr(part.each, name, None)
        elif getattr(part.each, name) is None and any(outer.mask is not None for outer in part.within):
            setattr(part.each, name, usual)


def _blurs_a_picture(each: Any) -> bool:
    is_background = isinstance(each, effects()["background"])
    return is_background and each.blur is not None and each.image is not None and not isinstance(each.image, Pass)


def _grows_with_a_mask(part: Description) -> bool:
    if part.label not in _EARLIER_STRENGTHS or effects()[part.label] is not type(part.each):
        return False
    has_mask = any(outer.mask is not None for outer in part.within)
    return has_mask and getattr(part.each, _EARLIER_STRENGTHS[part.label][0]) is None


def picture_changes(whole: Description) -> set[str]:
    """The ways in which a chain draws another picture than under the first releases, with no setting to undo them."""
    changes, has_warp = set(), False
    for part in whole.parts():
        textures = [value for name, value in part.settings().items() if part.parameters[name].kind == "texture"]
        has_warp = has_warp or (part.kind(part.code) in ("warp", None) and not part.is_group)
        found = {
            "pass as texture": any(isinstance(value, Pass) for value in textures),
            "video as texture": any(isinstance(v, Path) and v.suffix.lower() not in _STILLS for v in textures),
            "blurred background": _blurs_a_picture(part.each),
            "hooks share a player": part.each._join is not None,
            "shaped text": isinstance(part.each, effects()["text"]),
            "YUV blocks": isinstance(part.each, effects()["chromatic_aberration"]),
            "unmixed edges": isinstance(part.each, effects()["chroma_key"]),
            "relit": isinstance(part.each, (effects()["match_color"], effects()["auto_exposure"])),
            "data levels": isinstance(part.each, effects()["color_space"]),
            "the file's styles": isinstance(part.each, effects()["subtitles"]),
            "colour fills": isinstance(part.each, effects()["overlay"]) and isinstance(part.settings()["image"], tuple),
            "mask videos": any(
                p.mask and isinstance(v := part.settings()[n], Path) and may_move(v) for n, p in part.parameters.items()
            ),
            "sized to the mask": _grows_with_a_mask(part),
            "exposure eases": isinstance(part.each, effects()["auto_exposure"]),
        }
        changes |= {name for name, is_found in found.items() if is_found}
    signals = whole.all_signals
    found = {
        "alpha": whole.makes_alpha,
        "masks follow": has_warp and whole.uses_pixels,
        "faces and people": any(signal.second_look for signal in signals),
        "analysed from planes": any(isinstance(signal, Decoded) for signal in signals),
        "every face": any(signal.must_miss_nothing for signal in signals),
        "stereo": any(signal.uses_audio for signal in signals),
    }
    return changes | {name for name, is_found in found.items() if is_found}
