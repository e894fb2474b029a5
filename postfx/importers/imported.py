"""What the importers share."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import ParameterError, ShaderError
from ..files.addresses import is_live_address, refusal
from ..graph.graph import current_graph
from ..graph.passes import Pass
from ..parameters.declaration import declaration_of
from ..parameters.parameter import Parameter, for_sampling
from ..store.frame import Frame


def parse_json(text: str, path: Path) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise ShaderError(f"{path}:{error.lineno}: the JSON is not valid: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise ShaderError(f"{path}: the JSON is nested too deeply or holds too long a number.") from None


def with_default(parameter: Parameter, default: Any, where: str) -> Parameter:
    """Widens the range to hold the default, which in real files it does not always."""
    if parameter.kind == "texture" and isinstance(default, str) and is_live_address(default):
        raise ShaderError(f"{where}: {refusal(default)}")
    try:
        default = replace(parameter, minimum=None, maximum=None).check(default, where)
    except ParameterError as error:
        raise ShaderError(str(error)) from None
    ends = (parameter.minimum, parameter.maximum)
    if ends[0] is None or ends[1] is None:
        return replace(parameter, default=default, minimum=None, maximum=None)
    everything = [ends[0], ends[1], *(default if isinstance(default, tuple) else [default])]
    return replace(parameter, default=default, minimum=min(everything), maximum=max(everything))


def date(frame: Frame, january: int = 0) -> tuple[float, ...]:
    """Midnight on one fixed day, plus the frame's time: a render must not depend on when it is made."""
    return 2000.0, january, 1.0, frame.time


def frame_step(frame: Frame) -> float:
    return frame.step or 1 / 30


def own_values(each: Pass) -> dict[str, Any]:
    """Those of the shader's own uniforms, in the frame being drawn."""
    declared = declaration_of(each)
    return {
        name: for_sampling(parameter, Pass.value(each, name), current_graph().frame)
        for name, parameter in declared.parameters.items()
        if name not in declared.common
    }
