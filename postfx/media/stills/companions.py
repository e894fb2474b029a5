"""What a phone stores in a photo's file beside the main picture."""

from pathlib import Path

GAIN_MAP, DEPTH_MAP = "an HDR gain map", "a depth map"
_SIGNS = {
    GAIN_MAP: (b"hdr-gain-map", b"HDRGainMap", b"aux:hdrgainmap", b"iso:ts:21496", b"\0\0tmap"),
    "a motion clip": (
        b'MotionPhoto="1',
        b"MotionPhoto>1",
        b'MicroVideo="1',
        b"MotionPhoto_Data",
        b"ftypmp4",
        b"ftypisom",
    ),
    DEPTH_MAP: (b"/1.0/depthmap", b"ns.apple.com/depthData"),
}


def companions(path: Path) -> list[str]:
    data = path.read_bytes()
    return [name for name, signs in _SIGNS.items() if any(sign in data for sign in signs)]


def notices_of(others: list[str], had_preview: bool) -> tuple[str, ...]:
    """Each is the rest of a sentence that begins with the file's name."""
    notices = []
    if others:
        notices.append(f"also holds {' and '.join(dict.fromkeys(others))}; only the main picture goes into the output")
    if had_preview:
        notices.append("has a preview of the unchanged picture in its tags, which was left out")
    return tuple(notices)
