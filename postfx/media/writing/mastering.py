"""Handing an HDR video's static metadata to an encoder."""

from ..source import Mastering

_PARAMETERS = {"libx265": "x265-params", "libx264": "x264-params", "libsvtav1": "svtav1-params"}
_NAMES = {
    "libx265": ("master-display", "max-cll"),
    "libx264": ("mastering-display", "cll"),
    "libsvtav1": ("mastering-display", "content-light"),
}


def can_hold(codec: str) -> bool:
    return codec in _PARAMETERS


def with_mastering(options: dict[str, str], codec: str, mastering: Mastering) -> dict[str, str]:
    added, (display, levels) = [], _NAMES[codec]
    if mastering.display:
        *places, least, most = mastering.display
        # H.264 and HEVC count in steps of 0.00002 and 0.0001.
        is_whole = codec != "libsvtav1"
        places = [round(each * 50_000) if is_whole else round(each, 4) for each in places]
        most, least = (round(each * 10_000) if is_whole else round(each, 4) for each in (most, least))
        red, green, blue, white = (f"({x},{y})" for x, y in zip(places[::2], places[1::2], strict=True))
        added.append(f"{display}=G{green}B{blue}R{red}WP{white}L({most},{least})")
    if mastering.light_levels:
        added.append(f"{levels}={mastering.light_levels[0]},{mastering.light_levels[1]}")
    key = _PARAMETERS[codec]
    return options | {key: ":".join(filter(None, [options.get(key), *added]))} if added else options
