from fractions import Fraction

from ....graph.draw import Size
from ....media.extras import Extras
from ....media.source import VideoInfo
from ....media.writing import live_sinks
from ....media.writing.formats import Output
from ....media.writing.sinks import Sink
from ..destination import Destination

TARGET = "virtual-camera"


class VirtualCamera(Destination):
    name, has_sound = "the virtual camera", False

    def __init__(self, target: str) -> None:
        live_sinks.virtual_camera_module()
        self.device: str | None = None
        """Once it has been opened."""

    @classmethod
    def takes(cls, target: str) -> bool:
        return target == TARGET

    def plan(self, size: Size, rate: Fraction, bitrate: int | None) -> Output:
        width, height = (max(side - side % 2, 2) for side in size)
        return Output("video", "rgb", width, height, deep=False, alpha=False, info=VideoInfo(width, height, rate))

    def open(self, name: str, output: Output, extras: Extras) -> Sink:
        sink = live_sinks.VirtualCamera(name, output, extras)
        self.device = sink.device
        return sink
