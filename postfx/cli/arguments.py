"""The command line's shape. It imports nothing heavy, so that `--help` is instant."""

import argparse
import re
from typing import Any, NoReturn

from ..version import __version__

_EXAMPLES = """examples:
  postfx demo
  postfx live -e matrix
  postfx compare me.jpg sheet.png
  postfx render in.mp4 out.mp4 -e matrix_rain:rows=30 -e bloom
  postfx list bloom
"""
_CONTROL_COMMANDS = (
    "look NAME, set PASS.PARAMETER=VALUE, hide, show, status or quit; also add NAME, remove PASS, undo, redo, "
    "record on|off, snapshot, pause and play"
)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **settings)

    def error(self, message: str) -> NoReturn:
        if re.match(r"unrecognized arguments: [^-]\S*\.", message):
            message += ". Put a glob of frames in quotes, as in 'frame*.png', or use `postfx batch`"
        self.exit(2, f"error: {message}. See `{self.prog} --help`.\n")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"takes a whole number from 1, not '{text}'")
    return int(text)


class _Layer(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, options: argparse.Namespace, text: Any, _: Any = None) -> None:
        name, _, file = text.partition("=")
        if not (name and file):
            raise argparse.ArgumentError(self, f"takes NAME=FILE, as in depth=depth.png, not '{text}'")
        options.layers = {**(options.layers or {}), name: file}


def _add_chain(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("-e", "--effect", action="append", default=[], dest="effects", metavar="NAME[:VALUE,key=value,...]",
        help="an effect, a look, a shader or a chain file; repeat it for a chain")  # fmt: skip
    add("--chain", action="append", default=[], dest="chains", metavar="FILE",
        help="a look or a chain file; these run in order, before any -e")  # fmt: skip
    add("--layer", action=_Layer, dest="layers", metavar="NAME=FILE",
        help="a picture, video or sequence that goes with the input, for @layer:NAME")  # fmt: skip
    add("--precision", choices=("8bit", "float"), type=str.lower, help="float keeps light above 1 between passes")


def _add_output(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--size", metavar="WxH", help="scale before the effects; Wx or xH keeps the shape")
    add("--fit", choices=("stretch", "contain", "cover", "blur"), type=str.lower,
        help="for --size of another shape: contain (default) adds bars, blur fills them, cover crops")  # fmt: skip
    add("--fps", metavar="RATE", help="frames a second")
    _add_manners(command)


def _add_manners(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("-y", "--overwrite", action="store_true", help="replace an existing output")
    add("-q", "--quiet", action="store_true", help="print only notices and errors")


def _add_rendering(command: argparse.ArgumentParser) -> None:
    _add_chain(command)
    _add_output(command)
    add = command.add_argument
    add("--time", metavar="T", help="the moment at which to draw a still")
    add("--start", metavar="T", help="skip to this time, in seconds or as M:SS")
    add("--duration", metavar="T", help="how much to render; for a still, how long a video to make")
    add("--speed", metavar="X", help="0.1 to 10 times; the sound keeps its pitch")
    add("--interpolate", action="store_true", help="make the frames that --fps or --speed needs, and repeat none")
    add("--sound", metavar="FILE", help="replace the sound; a still becomes a video of that length")
    add("--codec", metavar="NAME", help="h264, hevc, vp9, av1, prores, ffv1 or any FFmpeg encoder")
    add("--crf", type=float, metavar="N", help="quality: lower is better, and 0 is lossless")
    add("--bitrate", metavar="RATE", help="of the picture, in place of --crf, such as 6M or 800k")
    add("--max-size", metavar="BYTES", help="the most that the file may take, such as 10M")
    add("--mute", action="store_true", help="leave out the sound")
    add("--preset", metavar="NAME", help="encoder effort, from ultrafast to veryslow (default: veryfast)")
    add("--hdr", choices=("tonemap", "keep"), type=str.lower, default="tonemap", help="what to do with HLG and PQ")
    add("--metadata", choices=("keep", "private", "none"), type=str.lower,
        help="private, the default for a chain that hides, drops place, serial numbers and cover art")  # fmt: skip
    add("--strict", action="store_true", help="fail on a truncated or damaged input")
    add("--jobs", type=_count, metavar="N", help="how many processes to work in")
    add("--scheduler", metavar="ADDRESS", help="work on this Dask cluster")


def _add_live(command: argparse.ArgumentParser) -> None:
    """What is not given is None, and so is left to a show file."""
    add, switch = command.add_argument, argparse.BooleanOptionalAction
    add("source", nargs="?", metavar="SOURCE",
        help="camera:N (default 0), camera:PART-OF-NAME, screen:N, a file, a URL or testcard")  # fmt: skip
    add("--show", metavar="FILE", help="a whole set-up, as the panel saves it; flags override it")
    _add_chain(command)
    _add_output(command)
    add("--looks", metavar="A,B,C",
        help="looks or chain files for the keys 1 to 9, with 0 for none; they run after any -e")  # fmt: skip
    add("--look", metavar="NAME", help="the one of --looks to start on, or none (default: the first)")
    add("--fade", type=float, metavar="SECONDS", help="from one look to the next (default: 0.4)")
    add("--mirror", action=switch, help="flip the camera left to right")
    add("--mirror-preview", action=switch, help="flip only what you see, and not what is sent or recorded")
    add("--window", action=switch, help="--no-window runs without a display")
    add("--fullscreen", action=switch, help="start in full screen")
    add("--monitor", metavar="N", help="start in full screen on this one: a number from 0, or part of a name")
    add("--mic", nargs="?", const=True, metavar="NAME",
        help="listen to a microphone, for outputs and sound signals; part of a name chooses one")  # fmt: skip
    add("--no-mic", action="store_false", dest="mic", default=None, help="leave out a show's microphone")
    add("--record", metavar="FILE", help="record the result")
    add("--no-record", action="store_const", const="", dest="record", help="leave out a show's recording")
    add("--output", action="append", metavar="URL", help="send the result as a stream; repeat it for several")
    add("--no-output", action="store_const", const=[], dest="output", help="leave out a show's streams")
    add("--bitrate", metavar="RATE", help="of a stream's picture, such as 4.5M (default: one that suits the size)")
    add("--virtual-camera", action=switch, help="offer the result as a camera, for calls and OBS")
    add("--on-demand", action=switch, help="open the real camera only while a program reads the virtual one (Linux)")
    add("--serve", nargs="?", const=True, metavar="[HOST:]PORT",
        help="serve a page that controls the run; only to this machine, unless a host is given")  # fmt: skip
    add("--no-serve", action="store_false", dest="serve", default=None, help="leave out a show's page")
    add("--osc", metavar="[HOST:]PORT", help="take parameters, looks and @osc signals over OSC")
    add("--no-osc", action="store_false", dest="osc", default=None, help="leave out a show's OSC")
    add("--midi", nargs="?", const=True, metavar="NAME", help="take @midi signals; part of a name chooses a port")
    add("--no-midi", action="store_false", dest="midi", default=None, help="leave out a show's MIDI")
    add("--quality", choices=("auto", "full"), type=str.lower,
        help="auto (default) draws smaller when it must to keep the rate; full drops frames instead")  # fmt: skip
    add("--frames", type=_count, metavar="N", help="stop after N frames")


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="postfx", description="Run OpenGL effects over a camera, video and stills.", epilog=_EXAMPLES)
    top.add_argument("--version", action="version", version=f"postfx {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, help: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}.")

    render = command("render", "process a video, still or numbered sequence")
    render.add_argument(
        "input", metavar="INPUT", help="a file, 'frame%%04d.png', '*.png', a URL, testcard, or - for a pipe"
    )
    render.add_argument("output", metavar="OUTPUT", help="its extension chooses the format; - writes a pipe")
    _add_rendering(render)
    render.add_argument("--resume", action="store_true", help="keep finished segments, and continue from them")
    render.add_argument("--profile", action="store_true", help="show where a frame's time goes")

    _add_live(command("live", "show effects on a camera, in a window"))

    control = command("control", "change your own run of `postfx live --serve`")
    control.add_argument("verb", metavar="COMMAND", help=_CONTROL_COMMANDS)
    control.add_argument("words", nargs="*", metavar="ARGUMENT")
    control.add_argument("--run", type=_count, metavar="PORT", help="which run, if there are several")

    batch = command("batch", "process many files or folders")
    batch.add_argument("inputs", nargs="+", metavar="INPUT", help="files, and folders to search")
    batch.add_argument("--out-dir", required=True, metavar="DIR", help="where the results go, in the same tree")
    batch.add_argument("--ext", metavar="EXT", help="the outputs' extension (default: each input's own)")
    _add_rendering(batch)

    compare = command("compare", "make one labelled sheet of a frame under several looks or effects")
    add = compare.add_argument
    add("input", metavar="INPUT", help="a picture, a video or testcard")
    add("output", metavar="SHEET", help="the picture to write")
    add("names", nargs="*", metavar="NAME", help="whatever -e takes (default: every look)")
    add("--steps", action="store_true", help="run them as one chain, and show the picture after each pass")
    add("-e", "--effect", action="append", default=[], dest="effects", metavar="NAME", help="the same as a NAME")
    add("--time", metavar="T", help="the moment to show, in seconds or as M:SS")
    _add_manners(compare)

    faces = command("faces", "write one picture of each person in a film, and print when they are seen")
    faces.add_argument("input", metavar="INPUT", help="a video or a picture")
    faces.add_argument("folder", metavar="FOLDER", help="where the pictures go")
    _add_manners(faces)

    listing = command("list", "list effects, their parameters, and looks")
    listing.add_argument("name", nargs="?", metavar="NAME", help="one effect or look, in full")
    listing.add_argument("--looks", action="store_true", help="list the looks")
    listing.add_argument("--json", action="store_true", help="an object keyed by name")

    check = command("check", "compile a shader or chain file, and list its parameters")
    check.add_argument("file", metavar="FILE")

    doctor = command("doctor", "report on the driver, encoders, cameras and microphones, and what to install")
    doctor.add_argument("--verify", action="store_true", help="test the driver against NumPy, for a bug report")
    doctor.add_argument("--bench", action="store_true", help="measure this machine's speed, in under a minute")

    demo = command("demo", "render the test card through a show reel")
    demo.add_argument("output", nargs="?", default="demo.mp4", metavar="OUTPUT", help="default: demo.mp4")
    _add_output(demo)
    return top


def parse(arguments: list[str]) -> argparse.Namespace:
    def is_file_name(word: str) -> bool:
        """Such as `-take 1.mp4`. No flag has an extension, though `-emy.frag` is -e with its value."""
        _, dot, extension = word.rpartition(".")
        is_shader = extension.lower() in ("frag", "glsl", "fs", "shader", "json", "toml", "hook", "glslp")
        is_option = word.startswith("--") or (word.startswith("-e") and ("=" in word or is_shader))
        return word.startswith("-") and bool(dot) and extension[:1].isalpha() and not is_option

    top = parser()
    options, rest = top.parse_known_args([f"./{word}" if is_file_name(word) else word for word in arguments])
    if options.command == "compare" and not any(word.startswith("-") for word in rest):
        options.names += rest  # argparse takes no more of them after a flag
    elif rest:
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    return options
