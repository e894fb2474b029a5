from dataclasses import dataclass

from postfx import Keeping, param


@dataclass
class Grab(Keeping):
    """Keep the picture as it is here, for a later pass to read as `@layer:NAME`."""

    purpose = "Laid over the picture"
    reveals_nothing = True

    name: str = param("grab", "The layer's name.", main=True)
