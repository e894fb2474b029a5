"""The sound of a pipe or stream, which can be heard only as it passes."""

from collections import deque
from collections.abc import Iterable, Iterator

from ...sound.audio_source import RATE
from ...sound.ring_buffer import RingBuffer
from ..extras import Track
from ..source import Item, Picture
from .samples import Decoder

_AHEAD = 0.1  # seconds of sound past a frame that any measure hears
_LAG = 1  # seconds by which sound may be stored behind its picture


def overheard(
    items: Iterable[Item], track: Track, ring_buffer: RingBuffer, shift: float = 0.0, live: bool = False
) -> Iterator[Item]:
    """Puts the track on the tape, `shift` seconds later. Unless it is `live`, a frame waits for its sound."""
    decoder = Decoder(track, ring_buffer.write, drifts=live)
    waiting: deque[Picture] = deque()

    def needed() -> int:
        return round((waiting[0].time + shift + _AHEAD) * RATE)

    def released() -> Picture:
        ring_buffer.fall_silent(0 if live else needed())
        return waiting.popleft()

    for item in items:
        if isinstance(item, Picture):
            waiting.append(item)
        else:
            decoder.hear(item, shift)
            yield item
        while waiting and (live or ring_buffer.end >= needed() or waiting[-1].time > waiting[0].time + _LAG):
            yield released()
    decoder.flush()
    while waiting:
        yield released()
