"""A signal with a model of its own. After `pip install .` here: postfx live -e vignette:strength=@crowd"""

from dataclasses import dataclass

from postfx.models import Model
from postfx.signals import Frame, Scaled, Signal

SMALL = Scaled(256, 256)


@dataclass(frozen=True)
class Crowd(Signal):
    """The share of the picture that people fill."""

    kind = "number"
    model = Model(
        "selfie_segmentation.tflite",
        url="https://storage.googleapis.com/mediapipe-assets/selfie_segmentation.tflite?generation=1683332563830600",
        sha256="9ee168ec7c8f2a16c56fe8e1cfbc514974cbbb7e434051b455635f1bd1462f5c",
    )

    def inputs(self) -> list[Signal]:
        return [SMALL]

    def value(self, frame: Frame) -> float:
        (mask,) = self.model(SMALL(frame)[None] / 255)
        return float(mask.mean())
