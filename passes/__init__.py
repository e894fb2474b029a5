"""The built-in effects. Each module here defines one."""

import importlib
import pkgutil

from postfx import Pass

__all__ = []

for _found in pkgutil.iter_modules(__path__):
    _module = importlib.import_module(f"{__name__}.{_found.name}")
    for _name, _value in vars(_module).items():
        if isinstance(_value, type) and issubclass(_value, Pass) and _value.__module__ == _module.__name__:
            globals()[_name] = _value
            __all__.append(_name)
