from fractions import Fraction

from ....files.addresses import without_secrets
from ....graph.draw import Size
from ....media.extras import Extras
from ....media.writing import live_sinks
from ....media.writing.formats import Output
from ....media.writing.sinks import Sink
from ..destination import Destination


class Stream(Destination):
    """Any URL that FFmpeg can write to."""

    is_fallback = True

    def __init__(self, target: str) -> None:
        self._url, self._format = target, live_sinks.stream_format(target)
        self.name = f"the stream at {without_secrets(target)}"
        self.needs_sound = self._format == "flv"  # YouTube shows no stream that has none

    @classmethod
    def takes(cls, target: str) -> bool:
        return True

    def plan(self, size: Size, rate: Fraction, bitrate: int | None) -> Output:
        return live_sinks.plan_stream(self._format, size, rate, bitrate)

    def open(self, name: str, output: Output, extras: Extras) -> Sink:
        return live_sinks.open_stream(self._url, name, output, extras)
