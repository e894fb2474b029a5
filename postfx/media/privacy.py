"""Which of a video's tags and tracks go along to its output."""

from dataclasses import replace

from ..metadata.rules import COVER_ART, PLACE, Metadata, filtered
from .extras import Extras, Track
from .writing.tags import kept_tags

_STRUCTURAL = ("language", "filename", "mimetype")  # without these a track or a font cannot be chosen


def allowed_extras(extras: Extras, metadata: Metadata, dropped: set[str]) -> Extras:
    """The kinds of thing that are left out are added to `dropped`."""
    if metadata == "keep":
        return extras

    def allowed(tags: dict[str, str]) -> dict[str, str]:
        if metadata == "private":
            return filtered(tags, dropped)
        structural = {name: value for name, value in tags.items() if name.lower() in _STRUCTURAL}
        if kept_tags(tags).keys() - {*structural, "handler_name", "vendor_id"}:
            dropped.add("tags")
        return structural

    dropped.update(filter(None, map(_private_kind, extras.tracks)))
    tracks = tuple(replace(track, tags=allowed(track.tags)) for track in extras.tracks if not _private_kind(track))
    return replace(extras, tracks=tracks, tags=allowed(extras.tags), picture_tags=allowed(extras.picture_tags))


def _private_kind(track: Track) -> str | None:
    tags = {name.lower(): value.lower() for name, value in track.tags.items()}
    if track.cover is not None or tags.get("mimetype", "").startswith(("image/", "video/")):
        return COVER_ART
    is_flight_log = track.stream.type == "subtitle" and "dji" in tags.get("handler_name", "")
    return PLACE if is_flight_log else None
