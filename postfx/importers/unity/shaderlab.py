"""The ShaderLab around Unity's shader code: properties, passes and their states. It compiles nothing."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NoReturn

from ...errors import ShaderError
from ...gl.source import Source, parse, read_text, strip_comments

INCLUDES = Path(__file__).parent / "cginc"
START = re.compile(r'\s*Shader\s*"([^"\n]*)"', re.IGNORECASE)

_TOKEN = re.compile(
    r"\b(?P<opener>(?:CG|HLSL|GLSL)(?:PROGRAM|INCLUDE))\b(?P<code>.*?)(?:\bEND(?:CG|HLSL|GLSL)\b|(?P<open>\Z))"
    r'|"[^"\n]*"|\[[^\]\n]*\]|[-+]?[\w.]+(?:(?<=\d[eE])[-+]\d+)?|\S',
    re.DOTALL,
)
_DEEPEST = 8


@dataclass(frozen=True)
class Property:
    name: str
    label: str
    type: str
    """In lower case."""
    range: tuple[float, ...]
    default: tuple[float, ...] | str
    attributes: tuple[str, ...]
    where: str


@dataclass(frozen=True)
class LabPass:
    where: str
    name: str = ""
    code: tuple[Source, ...] = ()
    has_program: bool = False
    blend: tuple[str, ...] = ()
    operations: tuple[str, ...] = ()
    channels: str = "RGBA"
    """Like the words of `blend` and `operations`, it may be a property's name in square brackets."""


@dataclass
class Shader:
    name: str
    files: list[Path]
    properties: list[Property] = field(default_factory=list)
    passes: list[LabPass] = field(default_factory=list)
    grabs: list[str] = field(default_factory=list)
    """Textures that a GrabPass fills with what is on screen."""


def read_shader(text: str, path: Path, users: tuple[Path, ...] = ()) -> Shader:
    return _Parser(text, path, users).shader()


class _Parser:
    def __init__(self, text: str, path: Path, users: tuple[Path, ...]) -> None:
        self._path, self._users = path, users
        self._text = strip_comments(text)
        self._tokens = list(_TOKEN.finditer(self._text))
        self._index = 0

    def _line(self) -> int:
        return self._text.count("\n", 0, self._tokens[max(min(self._index, len(self._tokens)) - 1, 0)].start()) + 1

    def _where(self) -> str:
        return f"{self._path}:{self._line() if self._tokens else 1}"

    def _fail(self, problem: str) -> NoReturn:
        raise ShaderError(f"{self._where()}: {problem}")

    def _peek(self) -> str:
        if self._index >= len(self._tokens):
            self._fail("the file ends before its last closing brace.")
        token = self._tokens[self._index]
        return token["opener"] or token[0]

    def _next(self) -> str:
        word = self._peek()
        self._index += 1
        return word

    def _accept(self, word: str) -> bool:
        return self._peek() == word and bool(self._next())

    def _expect(self, word: str) -> None:
        if (found := self._next()).lower() != word.lower():
            self._fail(f"expected '{word}', not '{found[:40]}'.")

    def _number(self) -> float:
        word = self._next()
        word += self._next() if word in "+-" else ""
        try:
            return float(word.rstrip("fF"))
        except ValueError:
            self._fail(f"expected a number, not '{word[:40]}'.")

    def _numbers(self) -> tuple[float, ...]:
        numbers = [self._number()]
        while self._accept(",") and self._peek() != ")":
            numbers.append(self._number())
        self._expect(")")
        return tuple(numbers)

    def _skip_block(self) -> list[str]:
        words, depth = [], 1
        while depth:
            words.append(self._next())
            depth += (words[-1] == "{") - (words[-1] == "}")
        return words[:-1]

    def _code(self) -> Source:
        token = self._tokens[self._index - 1]
        if token["open"] is not None:
            self._fail(f"{token['opener']} is never closed.")
        if token["opener"].startswith("GLSL"):
            self._fail(f"{token['opener']} is not supported; only Cg and HLSL are.")
        source = parse(token["code"], str(self._path), self._path, INCLUDES, self._line())
        if surface := re.search(r"^[ \t]*#[ \t]*pragma[ \t]+surface\b", source.text, re.MULTILINE):
            origin = source.origin(source.text.count("\n", 0, surface.start()) + 1)
            raise ShaderError(
                f"{origin}: this is a surface shader, which needs lights and a scene. Only image effects run."
            )
        return source

    def shader(self) -> Shader:
        self._expect("Shader")
        self._result = Shader(self._next().strip('"'), [self._path])
        self._expect("{")
        self._result.passes = self._block(LabPass(self._where()), 0)
        if not self._result.passes:
            self._fail("the shader has no Pass.")
        return self._result

    def _block(self, inherited: LabPass, depth: int, is_pass: bool = False) -> list[LabPass]:
        """Shader, Category, SubShader and Pass all hand their states and include blocks down."""
        if depth > _DEEPEST:
            self._fail("blocks are nested too deeply.")
        state = replace(inherited, where=self._where())
        includes: list[Source] = []
        program: list[Source] = []
        passes: list[tuple[LabPass, bool]] = []
        while (word := self._next()) != "}":
            match word.lower():
                case "properties" if self._accept("{"):
                    while not self._accept("}"):
                        self._result.properties.append(self._property())
                case "subshader" if passes and self._accept("{"):
                    self._skip_block()  # a fallback for older hardware
                case "category" | "subshader" | "pass" if self._accept("{"):
                    passes += [(each, True) for each in self._block(state, depth + 1, word.lower() == "pass")]
                case "usepass":
                    passes += [(each, False) for each in self._used(self._next().strip('"'))]
                case "grabpass" if self._accept("{"):
                    words = self._skip_block()
                    self._result.grabs.append(words[0].strip('"') if words and words[0][0] == '"' else "_GrabTexture")
                case "cginclude" | "hlslinclude" | "glslinclude":
                    includes.append(self._code())
                case "cgprogram" | "hlslprogram" | "glslprogram":
                    program = [self._code()]
                case "name":
                    state = replace(state, name=self._next().strip('"'))
                case "blend":
                    state = replace(state, blend=self._blend())
                case "blendop":
                    first = self._next()
                    state = replace(state, operations=(first, self._next() if self._accept(",") else first))
                case "colormask":
                    state = replace(state, channels=self._next())
                case "{":
                    self._skip_block()
        if is_pass:
            return [replace(state, code=(*includes, *program), has_program=bool(program))]
        # An include block counts for the whole of its scope, even when it comes after the passes.
        return [replace(each, code=(*includes, *each.code)) if ours else each for each, ours in passes]

    def _blend(self) -> tuple[str, ...]:
        if self._peek().isdigit():  # the number of a render target
            self._next()
        if (first := self._next()).lower() == "off":
            return ()
        color = (first, self._next())
        return (*color, self._next(), self._next()) if self._accept(",") else color * 2

    def _property(self) -> Property:
        attributes = []
        while self._peek().startswith("["):
            attributes.append(self._next()[1:-1].strip())
        name, where = self._next(), self._where()
        self._expect("(")
        label = self._next().strip('"')
        self._expect(",")
        kind = self._next().lower()
        span = self._numbers() if self._accept("(") else ()
        self._expect(")")
        self._expect("=")
        default: tuple[float, ...] | str
        if self._peek().startswith('"'):
            default = self._next().strip('"')
            if self._accept("{"):
                self._skip_block()
        else:
            default = self._numbers() if self._accept("(") else (self._number(),)
        self._accept(";")
        return Property(name, label, kind, span, default, tuple(attributes), where)

    def _used(self, reference: str) -> list[LabPass]:
        shader_name, _, pass_name = reference.rpartition("/")
        if self._path.resolve() in self._users:
            self._fail(f'UsePass "{reference}" leads back to this shader.')
        for file in sorted(self._path.parent.glob("*")):
            if file.suffix.lower() != ".shader" or not file.is_file():
                continue
            text = read_text(file)
            if (start := START.match(strip_comments(text))) and start[1] == shader_name:
                other = read_shader(text, file, (*self._users, self._path.resolve()))
                self._result.files += other.files
                self._result.properties += other.properties
                if found := [each for each in other.passes if each.name.upper() == pass_name.upper()]:
                    return found
                self._fail(f"{file.name} has no pass named {pass_name}.")
        return self._fail(f'UsePass needs "{shader_name}", and no shader in this folder has that name.')
