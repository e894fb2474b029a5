"""ISF's size expressions, such as `floor($WIDTH / 4.0)`. They are parsed and walked, never run."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

_LONGEST = 400
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Mod: math.fmod, ast.Pow: math.pow, ast.USub: operator.neg, ast.UAdd: operator.pos,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "floor": math.floor, "ceil": math.ceil, "round": lambda x: math.floor(x + 0.5), "trunc": math.trunc, "abs": abs,
    "min": min, "max": max, "sqrt": math.sqrt, "pow": math.pow, "mod": math.fmod, "log2": math.log2,
}  # fmt: skip


def evaluate(expression: str, variables: Mapping[str, Any]) -> float:
    """Raises ValueError, with the reason, for anything but finite arithmetic on numbers and `$variables`."""

    def value(node: ast.AST) -> float:
        match node:
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.Name(name):
                if not isinstance(variable := variables.get(name.removeprefix("v_")), (int, float)):
                    raise ValueError(f"${name.removeprefix('v_')} is not a number among the inputs")
                return float(variable)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](value(operand))
            case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
                return float(_FUNCTIONS[name](*map(value, arguments)))
        raise ValueError(f"it may use only numbers, $variables, + - * / and {', '.join(_FUNCTIONS)}")

    if len(expression) > _LONGEST:
        raise ValueError(f"it is longer than {_LONGEST} characters")
    try:
        result = value(ast.parse(expression.strip().replace("$", "v_"), mode="eval").body)
    except (SyntaxError, TypeError, ArithmeticError, RecursionError, MemoryError) as error:
        raise ValueError(getattr(error, "msg", None) or str(error)) from None
    if not math.isfinite(result):
        raise ValueError("its value is not finite")
    return result
