"""The kinds of place that a live run sends to. Each module here has one subclass of `Destination`."""

import importlib
import pkgutil

from ..destination import Destination


def destination(target: str) -> Destination:
    """Raises what is wrong with the target, as far as that is known before anything is opened."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    kinds = sorted(Destination.__subclasses__(), key=lambda kind: kind.is_fallback)
    return next(kind for kind in kinds if kind.takes(target))(target)
