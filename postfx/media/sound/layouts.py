"""BasePass channels whose places FFmpeg does not know."""

import av

_PAIRS = ({"FL", "FR"}, {"BL", "BR"}, {"SL", "SR"}, {"FLC", "FRC"})


def can_be_mixed(layout: av.AudioLayout) -> bool:
    """FFmpeg's mixer leaves out a channel whose place it does not know, and refuses a lopsided layout."""
    places = {channel.name for channel in layout.channels}
    paired = {place for pair in _PAIRS if places >= pair for place in pair}
    return places <= paired | {"FC", "LFE", "BC"} and bool(places & {"FL", "FC"})


def in_order(source: av.AudioLayout, target: av.AudioLayout) -> tuple[str, str]:
    """A filter that moves channels by their numbers."""
    numbers, count = range(source.nb_channels), target.nb_channels
    if len(numbers) == count:
        return "channelmap", f"{'|'.join(map(str, numbers))}:{target.name}"
    sums = (f"c{n}<" + "+".join(f"c{each}" for each in numbers[n::count] or numbers) for n in range(count))
    return "pan", "|".join([target.name, *sums])
