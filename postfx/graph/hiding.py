"""Which passes conceal something."""

from ..metadata.rules import Metadata
from ..signals.faces import Faces, FaceTracks
from ..store.signal import within
from .description import Description


def _has_a_hider(whole: Description) -> bool:
    masked = {id(inner.each) for part in whole.parts() if part.common("mask") is not None for inner in part.parts()}
    parts = (part for part in whole.parts() if "hides" in part.overrides)
    return any(type(part.each).hides(part.each, id(part.each) in masked) for part in parts)


def hides(whole: Description) -> bool:
    """Whether any of it may conceal someone or somewhere. Whatever is given a mask of faces or people may."""
    given = (signal for part in whole.parts() for value in part.settings().values() for signal in within(value))
    return _has_a_hider(whole) or any(signal.outlines_people for signal in given)


def default_metadata(whole: Description) -> Metadata:
    """A file's tags must not give away what its picture hides."""
    return "private" if hides(whole) else "keep"


def faces_hidden_by(part: Description) -> FaceTracks | None:
    """The faces that this one pass or chain is there to hide, if it is."""
    if part.class_setting("hides_faces"):
        return next(signal for signal in part.own_signals if isinstance(signal, FaceTracks))
    return FaceTracks() if isinstance(part.common("mask"), Faces) and _has_a_hider(part) else None
