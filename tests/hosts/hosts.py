"""The programs that other people's shaders were written for. Each takes and gives RGB arrays."""

import base64
import io
import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

CACHE = Path(__file__).parents[2] / ".cache"
RETROARCH_FRAMES = 9  # more than the seven that a shader can look back


class HostError(Exception):
    pass


def _run(command, folder, seconds=300, **env):
    env = {**os.environ, "HOME": str(folder), "XDG_CONFIG_HOME": str(folder), "XDG_RUNTIME_DIR": str(folder), **env}
    try:
        done = subprocess.run(
            command, cwd=folder, env=env, capture_output=True, text=True, errors="replace", timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise HostError(f"{command[0]} took over {seconds} seconds") from None
    if done.returncode:
        raise HostError(f"{command[0]} failed: {done.stderr.strip()[-200:]}")
    return done


def _read(path):
    return np.asarray(Image.open(path).convert("RGB"))


def libplacebo_command(source, shader, size, planes="rgba"):
    """Up to the output's options. `shader` must be a name that needs no quoting."""
    placebo = (
        f"libplacebo=w={size[0]}:h={size[1]}:custom_shader_path={shader}:dithering=none:disable_linear=1:sigmoid=0"
    )
    tagged = (
        "" if planes == "rgba" else "scale=out_color_matrix=bt709:out_range=tv,setparams=colorspace=bt709:range=tv,"
    )
    back = "" if planes == "rgba" else ",scale=in_color_matrix=bt709:in_range=tv:flags=accurate_rnd+full_chroma_int"
    graph = f"{tagged}format={planes},hwupload,{placebo},hwdownload,format={planes}{back}"
    return ["ffmpeg", "-nostdin", "-v", "warning", "-y", "-init_hw_device", "vulkan", "-i", source, "-vf", graph]


def libplacebo(shader, frame, size):
    text = Path(shader).read_bytes()
    planes = "yuv444p16le" if re.search(rb"//!HOOK (LUMA|CHROMA)", text) else "rgba"
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(frame).save(Path(folder, "in.png"))
        Path(folder, "hook").write_bytes(text)
        said = _run(
            [*libplacebo_command("in.png", "hook", size, planes), "-pix_fmt", "rgb24", "out.png"], folder
        ).stderr
        if re.search("Failed (executing|creating|parsing)|disabling", said):
            raise HostError(f"libplacebo did not run it: {said.strip().splitlines()[-1][-160:]}")
        return _read(Path(folder, "out.png"))


def mpv(shader, frame, size, display):
    script = """mp.register_event("playback-restart", function()
        mp.add_timeout(0.3, function() mp.commandv("screenshot-to-file", "out.png", "window"); mp.command("quit") end)
    end)"""
    flags = "--no-config --vo=gpu --gpu-sw=yes --gpu-context=x11egl --no-osc --osd-level=0 --pause --dither=no --scale=spline36"
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(frame).save(Path(folder, "in.png"))
        Path(folder, "hook").write_bytes(Path(shader).read_bytes())
        Path(folder, "shot.lua").write_text(script)
        own = (
            f"--geometry={size[0]}x{size[1]} --glsl-shader=hook --script=shot.lua --screenshot-high-bit-depth=no in.png"
        )
        said = _run(["mpv", *flags.split(), *own.split()], folder, DISPLAY=display)
        if not Path(folder, "out.png").exists():
            raise HostError(f"mpv took no picture: {re.findall(r'error.*', said.stdout + said.stderr)[:1]}")
        return _read(Path(folder, "out.png"))


def _retroarch():
    """Debian 12's build has no slang, so Debian 13's is unpacked with its libraries."""
    root = CACHE / "retroarch"
    if not root.exists():
        CACHE.mkdir(exist_ok=True)
        packages = "--include=retroarch,libgl1-mesa-dri,libglx-mesa0"
        subprocess.run(["mmdebstrap", "--quiet", "--variant=extract", packages, "trixie", root], check=True)
    loader = next(root.glob("usr/lib/*-linux-gnu/ld-linux*"))
    libraries = ":".join(str(loader.parent / folder) for folder in ("", "pulseaudio", "blas", "lapack"))
    return [loader, "--library-path", libraries, root / "usr/bin/retroarch"]


def retroarch(shader, frame, size, display):
    """Its last of `RETROARCH_FRAMES` frames."""
    settings = {
        "video_driver": "glcore" if str(shader).endswith("slangp") else "gl", "audio_driver": "null", "menu_driver": "null", "video_shader_enable": "true",
        "video_gpu_screenshot": "true", "video_font_enable": "false", "menu_enable_widgets": "false",
        "video_smooth": "false", "video_vsync": "false", "video_force_aspect": "true", "aspect_ratio_index": 24,
        "video_window_save_positions": "true", "video_window_custom_size_enable": "true", "pause_nonactive": "false",
        "video_windowed_position_width": size[0], "video_windowed_position_height": size[1],
        "config_save_on_exit": "false", "history_list_enable": "false", "gamemode_enable": "false",
    }  # fmt: skip
    with tempfile.TemporaryDirectory() as folder:
        Image.fromarray(frame).save(Path(folder, "in.png"))
        Path(folder, "my.cfg").write_text("".join(f'{key} = "{value}"\n' for key, value in settings.items()))
        flags = (
            f"-v -c my.cfg -L imageviewer --max-frames {RETROARCH_FRAMES} --max-frames-ss --max-frames-ss-path out.png"
        )
        done = _run(
            [*_retroarch(), *flags.split(), "--set-shader", Path(shader).absolute(), "in.png"], folder, DISPLAY=display
        )
        if re.search(
            "Failed to (compile|link|create program|create preset|create filter|load|parse|set up)|back to stock|find any video driver",
            done.stdout + done.stderr,
        ):
            raise HostError("RetroArch did not run it")
        return _read(Path(folder, "out.png"))


def _address(frame):
    Image.fromarray(frame).save(data := io.BytesIO(), "PNG")
    return f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"


def webgl(shaders, frame, to, extra, moments):
    """For each GL Transition, a picture at each moment, or a HostError. `extra` goes to any further sampler."""
    job = {
        "shaders": [Path(each).read_text() for each in shaders],
        "moments": moments,
        "pictures": list(map(_address, (frame, to, extra))),
    }
    page = (
        Path(__file__).with_name("transitions.html").read_text().replace("JOB", json.dumps(job).replace("<", "\\u003c"))
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "page.html").write_text(page)
        flags = "--headless --no-sandbox --disable-background-networking --use-angle=swiftshader --enable-unsafe-swiftshader --dump-dom"
        dump = _run(["chromium", *flags.split(), Path(folder, "page.html").as_uri()], folder, 900).stdout
    return [
        HostError(f"WebGL did not run it: {each}")
        if isinstance(each, str)
        else [_read(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in each]
        for each in json.loads(re.search(r"<pre>(.*)</pre>", dump, re.DOTALL)[1])
    ]


def _isf_host():
    """The ISF project's own WebGL renderer, from npm."""
    folder = CACHE / "isf-host"
    if not folder.exists():
        folder.mkdir(parents=True)
        name = subprocess.check_output(["npm", "pack", "-s", "interactive-shader-format@2.9.0"], cwd=folder, text=True)
        shutil.unpack_archive(folder / name.strip(), folder, filter="data")
    sources = (*folder.glob("package/src/*.js"), *folder.glob("package/vendor/*.js"))  # its bundle has broken sizes
    return f"const SOURCES = {json.dumps({path.stem: path.read_text() for path in sources})};"


@contextmanager
def isf(frame, extra, mended):
    """A function from a filter's file and some times to its picture at the last. `extra` goes to any further image."""
    from playwright.sync_api import sync_playwright  # the benchmarks use this module where there is no browser

    flags = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        for script in (_isf_host(), Path(__file__).with_name("isf.js").read_text()):
            page.add_script_tag(content=script)
        if mended:
            page.evaluate("mend()")

        def drawn(shader, moments):
            vertex = shader.with_suffix(".vs")
            texts = [path.read_text(errors="replace") if path.exists() else None for path in (shader, vertex)]
            url = page.evaluate("job => drawn(...job)", [*texts, list(map(_address, (frame, extra))), moments])
            if not url.startswith("data:"):
                raise HostError(f"WebGL did not run it: {' '.join(url.split())[:100]}")
            return _read(io.BytesIO(base64.b64decode(url.partition(",")[2])))

        yield drawn
