"""Telling which format a shader is in. Its content decides, not its name."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import limits
from ..errors import ShaderError
from ..gl.declarations import declarations
from ..gl.source import check_length, parse, read_text, strip_comments
from ..graph.loaded import LoadedPass
from ..graph.material import Material
from ..parameters.declaration import declaration_of, declare
from . import isf, shadertoy
from .imported_pass import as_pass
from .mpv import hook_file
from .mpv.hooks import Hooks
from .mpv.row import HookPass
from .obs import filter as obs
from .plain import Plain
from .program import ImportedProgram
from .retroarch import preset_file, slang, slang_file
from .retroarch import shader as retroarch
from .transition import Transition
from .unity import shaderlab
from .unity.shader import UnityMaterial, UnityShader
from .unread import refuse_unread

_PASTED = Path("<shader>")


def foreign(shader: str | os.PathLike[str], is_expected: bool = False) -> LoadedPass | None:
    """None for a shader of our own kind. A `str` is the text itself."""
    if not isinstance(shader, str):
        return _foreign(read_text(Path(shader), limits.HOOK_FILE_BYTES), Path(shader), is_expected)
    check_length(shader, _PASTED, limits.HOOK_FILE_BYTES)
    loaded = _foreign(re.sub(r"\r\n?", "\n", shader.removeprefix("\ufeff")), _PASTED, is_expected)
    if loaded:
        declared = declaration_of(loaded)
        files = tuple(file for file in declared.files if file.name != _PASTED.name)
        declare(loaded, replace(declared, label="shader", path=None, text=shader, files=files))
    return loaded


def _foreign(text: str, path: Path, is_expected: bool) -> LoadedPass | None:
    if hook_file.START.search(text):
        return HookPass(Hooks(text, path), path)
    if slang_file.STAGE.search(text):
        return as_pass(slang.from_shader(text, path), path)
    check_length(text, path)
    code = strip_comments(text)
    if shaderlab.START.match(code):
        return UnityShader(text, path)
    if text.lstrip().startswith(("{", "[")):
        return as_pass(shadertoy.from_export(text, path), path)
    if obs.SIGN.search(code):
        return as_pass(obs.ObsFilter(text, path), path)
    refuse_unread(code, path)
    program = _glsl(text, path, is_expected)
    return as_pass(program, path) if program else None


def _glsl(text: str, path: Path, is_expected: bool) -> ImportedProgram | None:
    if preset_file.START.search(text) and not re.search(r"\)\s*\{", strip_comments(text)):
        preset = preset_file.read_preset(text, path)
        texts = {each.path: read_text(each.path) for each in preset.passes}
        is_slang = preset.passes[0].path.suffix.lower() == ".slang"
        return slang.Slang(preset, texts) if is_slang else retroarch.RetroArch(preset, texts)
    source = parse(text, str(path), path)
    found = declarations(source)
    defined = found.names | found.macros
    if "effect" in defined and not (is_expected and defined & {"main", "mainImage"}):
        return None
    if preset_file.SHADER.search(source.text) and found.words & {"VertexCoord", "rubyVertexCoord", "TexCoord"}:
        return retroarch.from_shader(text, path)
    if "main" in defined:
        return isf.Isf(text, path) if isf.HEADER.match(text) else Plain(source)
    if "transition" in defined and ("mainImage" not in defined or found.may_use("getToColor")):
        return Transition(source)
    if "mainImage" in defined:
        return shadertoy.from_source(source, path)
    if not is_expected:
        return None
    raise ShaderError(
        f"{path} is not a shader that postfx knows: it defines none of effect(), mainImage(), transition() and main(), "
        'has no //!HOOK, and does not begin with Shader "name". A chain file is named .toml.'
    )


def load_material(path: str | os.PathLike[str], /, **uniforms: Any) -> Material:
    """A material for `blit`, from a Unity shader or from GLSL that `Material` takes."""
    path = Path(path)
    text = read_text(path)
    material = UnityMaterial(text, path) if shaderlab.START.match(strip_comments(text)) else Material(path)
    material.set(**uniforms)
    return material
