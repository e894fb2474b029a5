"""Opening a file of subtitles, or a video that has them."""

import codecs
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import av
from av.stream import Discard, Disposition

from ... import limits
from ...errors import MediaError, ParameterError, cannot_read
from ...metadata.cues import Cues
from ..reading.containers import open_container, origin_of, reason
from ..reading.demux import demux
from ..writing.formats import CONTAINERS
from . import ass, markup

_VIDEOS = {*CONTAINERS, ".mks", ".m2ts", ".mts", ".3gp", ".ogv", ".flv", ".wmv"}
_EVENTS = "[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"


def read_subtitles(path: str | os.PathLike[str], encoding: str = "", track: str = "") -> Cues:
    """From SRT, WebVTT or ASS; or from a video, whose `track` is a language, or a number from 1."""
    path = Path(path)
    if path.suffix.lower() in _VIDEOS:
        return _from_video(path, track)
    text = re.sub(r"\r*\n|\r", "\n", _text_of(path, encoding)).replace("\ufeff", "")
    is_ass = (
        re.search(r"^[ \t]*\[(script info|events)\]", text, re.IGNORECASE | re.MULTILINE) and "-->" not in text[:99]
    )
    return ass.parse(text, str(path)) if is_ass else markup.parse(text, str(path))


def _text_of(path: Path, encoding: str) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.SUBTITLE_BYTES + 1)
    except OSError as error:
        raise cannot_read(path, error) from None
    if len(data) > limits.SUBTITLE_BYTES:
        raise MediaError(f"{path} is larger than the limit for subtitles, {limits.SUBTITLE_BYTES >> 20} MiB.")
    encoding = encoding or ("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8")
    try:
        if "\0" not in (text := data.decode(encoding)).rstrip("\0"):
            return text.rstrip("\0\x1a")
    except LookupError:
        raise ParameterError(f"There is no encoding '{encoding[:40]}'. Try cp1252, cp1251, gbk or shift_jis.") from None
    except UnicodeError:
        pass
    raise MediaError(f"{path} is not {encoding.upper()} text. Give its encoding, as in encoding=cp1252.")


def _chosen(streams: list[Any], track: str, path: Path) -> Any:
    languages = [each.metadata.get("language", "und") for each in streams]
    if not streams:
        raise MediaError(f"{path} has no subtitles that are text.")
    if not track:
        return max(streams, key=lambda each: bool(each.disposition & Disposition.default))
    for number, (stream, language) in enumerate(zip(streams, languages, strict=True), 1):
        if track.lower() in (str(number), language.lower()):
            return stream
    choices = ", ".join(f"{number} ({language})" for number, language in enumerate(languages, 1))
    raise ParameterError(f"{path} has no text track '{track[:40]}'. It has {choices}.")


def _from_video(path: Path, track: str) -> Cues:
    with open_container(str(path), holding="subtitles") as container:
        readable = [each for each in container.streams.subtitles if each.codec_context]
        stream = _chosen([each for each in readable if each.codec_context.codec.text_sub], track, path)
        for other in container.streams:
            other.discard = Discard.default if other is stream else Discard.all
        origin, decoder = origin_of(container), stream.codec_context
        try:
            timed = [
                (
                    float(each.pts * each.time_base - origin),
                    float((each.pts + each.duration) * each.time_base - origin),
                    each,
                )
                for each in demux(container, [stream])
                if each.pts is not None and each.duration
            ]
            if decoder.codec.canonical_name in ("subrip", "srt", "webvtt"):  # FFmpeg would drop inner times
                cues = Cues.of([markup.cue_of(start, end, *_as_vtt(each)) for start, end, each in timed], set())
                return replace(cues, track=stream.index)
            decoder.open(strict=False)
            lines = [_dialogue(start, end, part.ass) for start, end, each in timed for part in decoder.decode(each)]
        except av.FFmpegError as error:
            raise MediaError(f"The subtitles of {path} are damaged: {reason(error)}.") from None
        header = bytes(decoder.subtitle_header or b"").decode(errors="replace").partition("[Events]")[0]
        return replace(ass.parse(header + _EVENTS + "\n".join(lines), str(path)), track=stream.index)


def _as_vtt(packet: Any) -> tuple[str, str]:
    """Its text, and its settings."""
    settings = packet.get_sidedata("webvtt_settings") if packet.has_sidedata("webvtt_settings") else b""
    return bytes(packet).decode(errors="replace").replace("\r", ""), bytes(settings).decode(errors="replace")


def _dialogue(start: float, end: float, decoded: bytes) -> str:
    """FFmpeg gives an event with its number first, and no times."""
    _, layer, rest = decoded.decode(errors="replace").split(",", 2)
    counts = (max(round(1000 * time), 0) for time in (start, end))
    first, last = (f"{n // 3_600_000}:{n // 60_000 % 60:02}:{n // 1000 % 60:02}.{n % 1000:03}" for n in counts)
    return f"Dialogue: {layer},{first},{last},{rest}"
