"""Subtitles as YouTube, Aegisub, translators and word processors leave them."""

from pathlib import Path

import numpy as np
import pytest

from postfx import MediaError, read_subtitles
from postfx.passes import Subtitles
from support import flat

GREY = flat((70, 70, 70), 180, 320)
STYLE = "Style: Default,Arial,20,{},&H000000FF,{},&H00000000,0,0,0,0,100,100,0,0,{},2,0,2,10,10,10,1"
ASS = """[Script Info]
ScriptType: v4.00+
[V4+ Styles]
{}
[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
"""


def saved(text, name="a.srt"):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.mark.parametrize(
    ("written", "text", "italic"),
    [
        (r"{\pos(160,150)}Over here", "Over here", ""),
        (r"{\an8\i1}Over{\i0} here", "Over here", "Over"),
        ("{y:i}Yes<br>No<BR />and<em> so</em>", "Yes\nNo\nand so", " so"),
        (r"One\Ntwo", "One\ntwo", ""),  # as libass draws it
        ("a set {1, 2} and 1 < 2", "a set {1, 2} and 1 < 2", ""),
    ],
)
def test_markup_is_obeyed_or_hidden(written, text, italic):
    (cue,) = read_subtitles(saved(f"1\n00:00:01,000 --> 00:00:02,000\n{written}\n")).cues
    assert (cue.text, "".join(run.text for run in cue.runs if run.italic)) == (text, italic)


@pytest.mark.parametrize(
    "line",
    [
        "00:00:03,000 \u2014> 00:00:04,000",
        "00:00:03,000\xa0-->\xa000:00:04,000",
        "00: 00: 03,000 -> 00: 00: 04,000",
        "\u200f00:00:03,000 --> 00:00:04,000",
        "00\uff1a00\uff1a03\uff0c000 \u2192 00\uff1a00\uff1a04\uff0c000",
    ],
)
def test_a_changed_timing_line_is_read(line):
    cues = read_subtitles(saved(f"1\n00:00:01,000 --> 00:00:02,000\nOne\n\n2\n{line}\nTwo\n")).cues
    assert [(cue.start, cue.end, cue.text) for cue in cues] == [(1, 2, "One"), (3, 4, "Two")]


def test_one_that_cannot_be_read_is_refused_and_times_before_0_are_cut():
    with pytest.raises(MediaError, match=r"a\.srt:5: write the times"):
        read_subtitles(saved("00:00:01,000 --> 00:00:02,000\nOne\n\n2\n00:00:03,000 ~ 00:00:04,000\nTwo\n"))
    text = "1\n-00:00:03,200 --> -00:00:01,100\nGone\n\n2\n-00:00:01,000 --> 00:00:02,000\nHere\n"
    assert [(cue.start, cue.end, cue.text) for cue in read_subtitles(saved(text)).cues] == [(0, 2, "Here")]


def test_rolling_captions_show_the_word_that_is_spoken():
    last = "00:01.000 --> 00:03.000\n{}ran<00:02.000><c> off</c>\n"
    rolling = saved(
        "WEBVTT\n\n00:00.000 --> 00:01.000\nsome<00:00.5><c>body</c>\n\n" + last.format("somebody\n"), "a.vtt"
    )
    plain = saved("WEBVTT\n\n" + last.format(""), "b.vtt")
    for time in (1.1, 2.1):
        assert np.array_equal(Subtitles(rolling, words=1)(GREY, time), Subtitles(plain, words=1)(GREY, time))
    assert read_subtitles(rolling).cues[1].text == "somebody\nran off"


def test_ass_keeps_its_outline_its_box_and_its_layers():
    def drawn(style, *lines):
        events = (
            f"Dialogue: {layer},0:00:00.00,0:00:01.00,Default,,0,0,0,,{text}\n" for layer, text in enumerate(lines)
        )
        name = saved(ASS.format(STYLE.format(*style)) + "".join(events), f"{len(list(Path().iterdir()))}.ass")
        return {tuple(each) for each in Subtitles(name, size=0.2)(GREY, 0.5).reshape(-1, 3).tolist()}, name

    assert {(0, 0, 0), (255, 255, 255)} <= drawn(("&H00000000", "&H00FFFFFF", 1), "Closed")[0]
    assert {(255, 255, 255), (255, 0, 0)} <= drawn(("&H00FFFFFF", "&H000000FF", 3), "Closed")[0]
    colours, name = drawn(("&H00FFFFFF", "&H00000000", 1), r"{\3c&HFF0000&}Gap", "Gap")
    assert (0, 0, 255) in colours
    assert len(read_subtitles(name).cues) == 1
