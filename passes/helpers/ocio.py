"""A conversion by OpenColorIO, as GLSL with its tables."""

import difflib
import functools
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from postfx import ParameterError, PostFXError

_FOR_DISPLAY = ("sdr-video", "hdr-video", "edr-video")


class Conversion(NamedTuple):
    code: str
    """Defines `vec4 converted(vec4)`."""
    tables: dict[str, Any]
    is_for_display: bool


def _library() -> Any:
    try:
        import PyOpenColorIO
    except ImportError:
        raise PostFXError(
            'color_space needs OpenColorIO, from the "color" extra. In postfx\'s folder: pip install ".[color]"'
        ) from None
    return PyOpenColorIO


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _named(parameter: str, asked: str, names: dict[str, str]) -> str:
    """`names` gives the proper name for each spelling. A part of one will do, if no other has that part."""
    by_plain = {_plain(spelling): name for spelling, name in names.items()}
    if found := names.get(asked) or by_plain.get(_plain(asked)):
        return found
    near = [name for name in dict.fromkeys(names.values()) if _plain(asked) and _plain(asked) in _plain(name)]
    if len(near) == 1:
        return near[0]
    near = near or [by_plain[each] for each in difflib.get_close_matches(_plain(asked), by_plain, 6, 0.3)]
    choices = "; ".join(dict.fromkeys(near or names.values()))
    raise ParameterError(f"color_space: '{asked[:60]}' is no {parameter}'s whole name. The nearest are: {choices}.")


def _spaces(ocio: Any, config: Any) -> dict[str, str]:
    spaces = config.getColorSpaces(ocio.SEARCH_REFERENCE_SPACE_ALL, ocio.COLORSPACE_ALL)
    names = {spelling: each.getName() for each in spaces for spelling in (each.getName(), *each.getAliases())}
    return dict(config.getRoles()) | names


def _tables(ocio: Any, shader: Any) -> dict[str, Any]:
    tables = {}
    for each in shader.getTextures():
        channels = 1 if each.channel == ocio.GpuShaderDesc.TEXTURE_RED_CHANNEL else 3
        rows = each.getValues().reshape(each.height, each.width, channels)[::-1]  # an array's top row comes first
        tables[each.samplerName] = rows.repeat(3 // channels, axis=2)
    for each in shader.get3DTextures():
        tables[each.samplerName] = each.getValues().reshape(*[each.edgeLen] * 3, 3).copy()
    for table in tables.values():
        table.flags.writeable = False  # so that it is uploaded once
    return {name: np.asarray(table, np.float32) for name, table in tables.items()}


def from_file(path: Path | None, source: str, target: str, view: str) -> Conversion:
    """With no path, it is OpenColorIO's own studio config."""
    ocio = _library()
    try:
        config = ocio.Config.CreateFromFile(str(path) if path else "ocio://studio-config-latest")
        spaces, displays = _spaces(ocio, config), {name: name for name in config.getDisplays()}
        source = _named("source", source, spaces)
        if target and not view and (target in spaces or target not in displays):
            space = config.getColorSpace(_named("target", target, spaces))
            processor, is_for_display = (
                config.getProcessor(source, space.getName()),
                space.getEncoding() in _FOR_DISPLAY,
            )
        else:
            usual = next((name for name in displays if _plain(name).startswith("srgb")), config.getDefaultDisplay())
            display = _named("display", target, displays) if target else usual
            views = {name: name for name in config.getViews(display)}
            view = _named("view", view, views) if view else config.getDefaultView(display)
            processor, is_for_display = config.getProcessor(source, display, view, ocio.TRANSFORM_DIR_FORWARD), True
        shader = ocio.GpuShaderDesc.CreateShaderDesc(language=ocio.GPU_LANGUAGE_GLSL_1_3, functionName="converted")
        shader.setAllowTexture1D(False)
        flags = ocio.OPTIMIZATION_DEFAULT.value | ocio.OPTIMIZATION_NO_DYNAMIC_PROPERTIES.value
        processor.getOptimizedGPUProcessor(ocio.OptimizationFlags(flags)).extractGpuShaderInfo(shader)
    except (ocio.Exception, ocio.ExceptionMissingFile) as error:
        raise ParameterError(f"color_space: {' '.join(str(error).split())[:400]}") from None
    return Conversion(shader.getShaderText(), _tables(ocio, shader), is_for_display)


built_in = functools.lru_cache(maxsize=16)(functools.partial(from_file, None))
