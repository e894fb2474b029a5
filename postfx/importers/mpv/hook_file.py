"""The blocks of an mpv user shader, and its postfix expressions. Nothing here draws."""

import math
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ... import limits
from ...errors import ShaderError
from ...gl.arrays import Array, read_only
from ...gl.source import Source, parse
from ...parameters.parameter import Parameter
from ..imported import with_default

START = re.compile(r"^[ \t]*//!(?:HOOK|PARAM|TEXTURE)\b", re.MULTILINE)

_HEADER = re.compile(r"(?:^[ \t]*//![^\n]*(?:\n|\Z))+", re.MULTILINE)
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_KEYS = {
    "HOOK": "HOOK BIND SAVE DESC OFFSET WIDTH HEIGHT WHEN COMPONENTS COMPUTE",
    "PARAM": "PARAM DESC TYPE MINIMUM MAXIMUM",
    "TEXTURE": "TEXTURE SIZE FORMAT FILTER BORDER DESC STORAGE",
}
_MOST_THREADS = 1024
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": math.fmod,
    ">": operator.gt, "<": operator.lt, "=": lambda a, b: math.isclose(a, b, rel_tol=1e-6),
}  # fmt: skip


@dataclass(frozen=True)
class Expression:
    words: tuple[str, ...]
    where: str

    def __call__(self, look_up: Callable[[str], float]) -> float:
        """`look_up` gives `NAME.w`, `NAME.h` or a parameter."""
        stack: list[float] = []
        try:
            for word in self.words:
                if word in _OPERATORS:
                    stack[-2:] = [float(_OPERATORS[word](stack[-2], stack[-1]))]
                elif word == "!":
                    stack.append(float(not stack.pop()))
                else:
                    stack.append(look_up(word) if _NAME.match(word) else float(word))
            (result,) = stack
            if math.isfinite(result):
                return result
        except (IndexError, ValueError, ArithmeticError):
            pass
        raise ShaderError(f"{self.where}: '{' '.join(self.words)[:80]}' cannot be worked out.")


@dataclass(frozen=True, eq=False)
class Hook:
    where: str
    stages: tuple[str, ...]
    binds: tuple[str, ...]
    save: str
    width: Expression
    height: Expression
    when: Expression
    offset: tuple[float, float]
    components: int
    """0 for as many as the hooked texture has."""
    code: Source
    compute: tuple[int, ...] = ()
    """The width and height of a block of pixels, and of the group of threads that draws it."""


@dataclass(frozen=True)
class Table:
    """A TEXTURE block. Its first row is at v = 0."""

    texels: Array
    dimensions: int
    filter: str
    wrap: str


@dataclass
class HookFile:
    hooks: list[Hook] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)
    images: dict[str, tuple[int, int, str]] = field(default_factory=dict)
    """The width, height and format of each storage texture."""
    parameters: list[Parameter] = field(default_factory=list)
    declarations: dict[str, str] = field(default_factory=dict)
    """The GLSL for each parameter. It has `{}` in place of a value that is compiled in."""
    constants: dict[str, int] = field(default_factory=dict)
    """The members of enums."""


class _Block:
    def __init__(self, header: str, body: str, path: Path, line: int) -> None:
        self.body, self.where, self.body_line = body, f"{path}:{line}", line + header.count("\n")
        self._lines = [line.strip()[3:].split() or [""] for line in header.splitlines()]
        self.keys = [key for key, *_ in self._lines]

    def all(self, key: str) -> list[str]:
        return [word for first, *words in self._lines if first == key for word in words]

    def names(self, key: str) -> tuple[str, ...]:
        names = tuple(words[0] if words else "" for first, *words in self._lines if first == key)
        for name in (name for name in names if not _NAME.fullmatch(name)):
            raise ShaderError(f"{self.where}: {key} takes a name, not '{name[:40]}'.")
        return tuple("MAIN" if name == "MAINPRESUB" else name for name in names)

    def expression(self, key: str, default: str) -> Expression:
        words = next((words for first, *words in reversed(self._lines) if first == key), [default])
        return Expression(tuple(word.replace("MAINPRESUB.", "MAIN.") for word in words), self.where)


def _blocks(text: str, path: Path) -> Iterator[_Block]:
    headers, line, counted = list(_HEADER.finditer(text)), 1, 0
    if len(headers) > 2 * limits.PASSES or sum("//!HOOK" in header[0] for header in headers) > limits.PASSES:
        raise ShaderError(f"{path}: the limit is {limits.PASSES} passes.")
    for header, end in zip(headers, [*(each.start() for each in headers[1:]), len(text)], strict=True):
        line, counted = line + text.count("\n", counted, header.start()), header.start()
        yield _Block(header[0], text[header.end() : end], path, line)


def read_hooks(text: str, path: Path) -> HookFile:
    found = HookFile()
    for block in _blocks(text, path):
        if "BUFFER" in block.keys:
            raise ShaderError(f"{block.where}: //!BUFFER makes this a storage buffer, which postfx does not have.")
        kind = next((kind for kind in _KEYS if kind in block.keys), None)
        if kind is None:
            raise ShaderError(f"{block.where}: a block needs one of //!HOOK, //!PARAM and //!TEXTURE.")
        for key in (key for key in block.keys if key not in _KEYS[kind].split()):
            raise ShaderError(f"{block.where}: //!{key[:40]} does not belong in a {kind} block.")
        try:
            if kind == "HOOK":
                found.hooks.append(_hook(block, path))
            elif "STORAGE" in block.keys:
                found.images[block.names(kind)[0]] = _image(block)
            elif kind == "TEXTURE":
                found.tables[block.names(kind)[0]] = _table(block)
            else:
                _add_parameter(block, found)
        except (ValueError, KeyError, IndexError, OverflowError) as error:
            raise ShaderError(f"{block.where}: this {kind} block has a missing or misshapen value ({error}).") from None
    if not found.hooks:
        raise ShaderError(f"{path} has no //!HOOK.")
    return found


def _hook(block: _Block, path: Path) -> Hook:
    offset = block.all("OFFSET")
    x, y = map(float, offset if offset not in ([], ["ALIGN"]) else "00")
    if not 0 <= (components := int((block.all("COMPONENTS") or "0")[0])) <= 4 or not abs(x) + abs(y) < 1e4:
        raise ValueError("COMPONENTS or OFFSET is out of range")
    sizes = block.expression("WIDTH", "HOOKED.w"), block.expression("HEIGHT", "HOOKED.h"), block.expression("WHEN", "1")
    code = parse(block.body, str(path), path, first_line=block.body_line)
    save = (block.names("SAVE") or ["HOOKED"])[0]
    compute = (tuple(map(int, block.all("COMPUTE"))) * 2)[:4]
    if "COMPUTE" in block.keys and (len(compute) < 4 or min(compute) < 1 or compute[2] * compute[3] > _MOST_THREADS):
        raise ValueError(f"COMPUTE takes a block's size, and a group's of up to {_MOST_THREADS} threads")
    return Hook(block.where, block.names("HOOK"), block.names("BIND"), save, *sizes, (x, y), components, code, compute)


def _image(block: _Block) -> tuple[int, int, str]:
    sides = [int(side) for side in block.all("SIZE")]
    format = re.fullmatch(r"(r|rg|rgba)(8|16|32)(h?f)?", " ".join(block.all("FORMAT")).lower())
    if format is None or len(sides) != 2 or min(sides) < 1 or re.sub(r"//.*", "", block.body).strip():
        raise ValueError("a storage texture needs a SIZE of two numbers, a FORMAT such as rgba16f, and no data")
    if format[3]:
        return sides[0], sides[1], "r32f" if format[1] == "r" else "rgba32f"
    return sides[0], sides[1], "rgba8" if format[2] == "8" else "rgba16"


def _table(block: _Block) -> Table:
    sides, data = [int(side) for side in block.all("SIZE")], bytes.fromhex("".join(block.body.split()))
    format = re.fullmatch(r"(r|rg|rgb|rgba)(8|16|32)(h?f)?", " ".join(block.all("FORMAT")).lower())
    if format is None or not 1 <= len(sides) <= 3 or min(sides) < 1:
        raise ValueError("it needs a SIZE, and a FORMAT such as rgba8 or rgba16f")
    width, height, depth = (*sides, 1, 1)[:3]
    size, rest = divmod(len(data), math.prod(sides) * len(format[1]))  # rgba16f is written in 32 bits, or in 16
    if rest or size not in ((2, 4) if format[3] else (int(format[2]) // 8,)):
        raise ValueError(f"{len(data)} bytes do not fill its SIZE")
    numbers = np.frombuffer(data, f"<{'f' if format[3] else 'u'}{size}").reshape(depth, height, width, -1)
    texels = np.zeros((depth, height, width, 4), np.float32) + np.array([0, 0, 0, 1], np.float32)
    texels[..., : len(format[1])] = numbers / (1 if format[3] else 256**size - 1)
    filter = {"LINEAR": "linear", "NEAREST": "nearest"}[(block.all("FILTER") or ["NEAREST"])[0].upper()]
    wrap = {"CLAMP": "clamp", "REPEAT": "repeat", "MIRROR": "mirror"}[(block.all("BORDER") or ["CLAMP"])[0].upper()]
    return Table(read_only(texels if len(sides) == 3 else texels[0, ::-1].copy()), len(sides), filter, wrap)


def _add_parameter(block: _Block, found: HookFile) -> None:
    name, words, help = block.names("PARAM")[0], block.all("TYPE"), " ".join(block.all("DESC"))
    glsl = next((word for word in words if word in ("float", "int", "uint")), "int" if words else "float")
    body = re.sub(r"//.*", "", block.body).split()
    low, high = (float(ends[0]) if (ends := block.all(key)) else None for key in ("MINIMUM", "MAXIMUM"))
    if "ENUM" in words:
        if not body or not all(map(_NAME.fullmatch, body)):
            raise ValueError("an ENUM lists names")
        found.constants |= {member: number for number, member in enumerate(body)}
        help = f"{help} {', '.join(f'{number}: {member}' for number, member in enumerate(body))}".strip()
        low, high, body = 0, len(body) - 1, ["0"]
    parameter = Parameter(name, "float" if glsl == "float" else "int", 0, low, high, help)
    found.parameters.append(with_default(parameter, float(body[0]), block.where))
    if "DEFINE" in words:
        found.declarations[name] = f"#define {name} {{}}"
    else:
        constant = f"const {glsl} {name} = {glsl}({{}});"
        found.declarations[name] = constant if "CONSTANT" in words else f"uniform {glsl} {name};"
