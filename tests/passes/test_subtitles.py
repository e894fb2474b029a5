import socket
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from portraits import crowd
from postfx import Chain, Cue, MediaError, ParameterError, TextRun, read_subtitles, render
from postfx.passes import ColorGrade, Subtitles, Text
from support import difference, ffmpeg, flat, pictures, run
from ways import WAYS, on_a_file

BLACK = flat((0, 0, 0), 180, 320)
SRT = """1
00:00:00,200 --> 00:00:00,520
Hello, <i>wörld</i>
12

2
00:00:01,000 --> 00:00:01,400
{\\an8}<font color="#ff0000"><b>Up</b></font> {here} \\X 1 <2> & %s
"""
VTT = """WEBVTT

NOTE not shown

first
00:00.200 --> 00:00.520
Hello, <i>wörld</i>
12

NOTE nor this

00:00:01.000 --> 00:00:01.400 line:5% align:center
<v Ann><c.red><b>Up</b></c> {here} \\X 1 &lt;2&gt; &amp; %s
"""
ASS = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, BackColour, Bold, Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, BorderStyle, Outline, Shadow, Alignment, MarginL, MarginR, MarginV, Encoding
Style: Default,Arial,20,&H00FFFFFF,&H000000FF,&H00000000,&H00000000,0,0,0,0,100,100,0,0,1,2,2,2,10,10,10,1
Style: Sign,Arial,20,&H0000FFFF,&H000000FF,&H00000000,&H00000000,-1,0,0,0,100,100,0,0,1,2,2,8,10,10,10,1

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:00.20,0:00:00.52,Default,,0,0,0,,Hello, {\\i1}wörld{\\r}\\N12
Comment: 0,0:00:00.20,0:00:00.52,Default,,0,0,0,,Not shown
Dialogue: 0,0:00:01.00,0:00:01.40,Sign,,0,0,0,,{\\fad(9,9)\\t(\\i1)}Up {\\b0\\c&HFF0000&\\fad(1,1)}here{\\p1}m 0 0 l 1 1
"""


def saved(text, name="a.srt", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def test_srt_and_webvtt_give_their_text_styles_and_places():
    first, second = read_subtitles(saved(SRT)).cues
    assert first == Cue(0.2, 0.52, (TextRun("Hello, "), TextRun("wörld", italic=True), TextRun("\n12")), False)
    assert second == Cue(1, 1.4, (TextRun("Up", bold=True, color=(1, 0, 0)), TextRun(" {here} \\X 1 <2> & %s")), True)
    assert read_subtitles(saved(VTT, "a.vtt")).cues == (first, second)


def test_ass_gives_the_same_and_the_rest_is_named_once():
    first, second = read_subtitles(saved(ASS, "a.ass")).cues
    assert first == read_subtitles(saved(SRT)).cues[0]
    assert second == Cue(1, 1.4, (TextRun("Up ", bold=True, color=(1, 1, 0)), TextRun("here", color=(0, 0, 1))), True)
    said = run("render testcard out.mp4 --size 64x36 --duration 2 -e subtitles:file=a.ass")
    assert said.count("not drawn: animation, drawings, fades.") == 1


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SRT, "utf-8-sig"),
        (SRT.replace("\n", "\r\n"), "utf-16"),
        ("\ufeff" + SRT.replace("\n", "\r"), "utf-16-be"),
        (SRT.replace(",200", ".2").replace("00:00:01,000", "0:0:1.000"), "utf-8"),
        (SRT.replace("1\n00", "00").replace("\n2\n", "\n"), "utf-8"),
        ("\n\n" + SRT.replace("\n", " \n\n"), "utf-8"),
        (SRT.replace("\n\n", "\n").replace("<i>", "<I>").rstrip(), "utf-8"),
        (VTT.replace("\n", "\r\n"), "utf-8-sig"),
    ],
)
def test_files_as_people_save_them(text, encoding):
    assert read_subtitles(saved(text, "B.SRT", encoding)).cues == read_subtitles(saved(SRT)).cues


def test_what_cannot_be_read_is_named(few_fonts):
    with pytest.raises(MediaError, match="encoding=cp1252"):
        Subtitles(saved(SRT, encoding="cp1252"))(BLACK)
    assert np.array_equal(Subtitles("a.srt", encoding="CP1252")(BLACK, 0.3), Subtitles(saved(SRT, "b.srt"))(BLACK, 0.3))
    with pytest.raises(ParameterError, match="no encoding 'latin9000'"):
        read_subtitles("a.srt", "latin9000")
    for text, cause in (
        (SRT.replace("00,520", "oops"), r"a\.srt:2"),
        ("a letter", "no cue"),
        (" " * (21 << 20), "20 MiB"),
    ):
        with pytest.raises(MediaError, match=cause):
            read_subtitles(saved(text))
    saved(SRT + "\n3\n00:10:00,000 --> 00:10:01,000\n𓀀")
    assert "U+13000" in run("render testcard out.mp4 -e subtitles:file=a.srt", status=2, env=few_fonts)


@given(
    st.sampled_from([SRT, VTT, ASS]),
    st.integers(0, 900),
    st.integers(0, 30),
    st.text("<>{}\\/\n,:.-019ikc&H ", max_size=9),
)
def test_a_mangled_file_is_read_or_refused(text, at, length, inserted):
    at = len(text) - at % len(text)
    with suppress(MediaError):
        cues = read_subtitles(saved(text[:at] + inserted + text[at + length :])).cues
        assert all(cue.start < cue.end and cue.runs for cue in cues)


def frames_with_text(name):
    return np.flatnonzero(pictures(name).max(axis=(1, 2, 3)) > 100).tolist()


@pytest.fixture
def film():
    ffmpeg("-f lavfi -i color=black:s=320x180:r=25:d=2 -g 10 in.mp4")
    return "in.mp4"


def test_a_cue_shows_on_exactly_its_frames_through_cuts_speed_and_segments(film):
    each, expected = Subtitles(saved(SRT)), [*range(5, 13), *range(25, 35)]
    for how, frames in (
        ({}, expected),
        ({"jobs": 2}, expected),
        ({"start": 0.4}, [n - 10 for n in expected[5:]]),
        ({"speed": 0.5}, [2 * n + half for n in expected for half in (0, 1)]),
    ):
        render(each, film, "out.mp4", overwrite=True, **how)
        assert frames_with_text("out.mp4") == frames


def test_live_playback_shows_them_again_when_the_file_loops():
    ffmpeg("-f lavfi -i color=black:s=320x180:r=25:d=0.6 in.mp4")
    run("live in.mp4 --no-window --frames 60 --record out.mp4 -e subtitles:file=" + saved(SRT))
    assert np.count_nonzero(np.diff(frames_with_text("out.mp4")) > 1) >= 1


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mkv", "srt"), ("a.mkv", "ass"), ("a.mp4", "mov_text"), ("a.mkv", "webvtt")]
)
def test_the_inputs_own_track(film, name, codec):
    saved("1\n00:00:00,000 --> 00:00:00,040\nOther\n", "other.srt")
    ffmpeg(
        "-i",
        film,
        "-i other.srt -i",
        saved(SRT),
        f"-map 0 -map 1 -map 2 -metadata:s:s:1 language=fin -c:s {codec}",
        name,
    )
    run("render", name, f"out.mkv -e subtitles:file={name},track=FIN")
    assert frames_with_text("out.mkv") == [*range(5, 13), *range(25, 35)]
    assert read_subtitles(name, track="2").cues[0].runs[1] == TextRun("wörld", italic=True)
    with pytest.raises(ParameterError, match=r"It has 1 \(und\), 2 \(fin\)"):
        read_subtitles(name, track="3")
    with pytest.raises(MediaError, match="no subtitles"):
        read_subtitles(film)


def lines_of(picture):
    return np.flatnonzero(np.diff(picture.max(axis=(1, 2)) > 100, prepend=False, append=False)).reshape(-1, 2)


def test_cues_that_overlap_are_stacked_and_one_at_the_top_is_there():
    cues = (f"00:00:0{n},000 --> 00:00:09,000\n{text}\n" for n, text in enumerate(["HH", "HHH", "{\\an8}H"]))
    each = Subtitles(saved("\n".join(cues)))
    one, two, three = (lines_of(each(BLACK, time)).tolist() for time in (0.5, 1.5, 2.5))
    assert (len(one), two[1:], three[1:]) == (1, one, two)
    assert three[0][1] < 30 < 140 < two[0][0]


def test_the_defaults_read_on_white_and_keep_clear_of_a_phones_buttons():
    each = Subtitles(saved("00:00:00,000 --> 00:00:01,000\n" + "some more words " * 5))
    rows, columns = np.nonzero(each(flat((255, 255, 255), 960, 540))[..., 0] < 90)
    assert 0.55 * 960 < rows.min() < rows.max() < 0.78 * 960
    assert 0.13 * 540 < columns.min() < columns.max() < 0.87 * 540


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("00:00:01,000 --> 00:00:04,000\nHH HH HH", (1.5, 2.5, 3.5)),
        ("WEBVTT\n\n00:01.000 --> 00:04.000\nHH <00:01.200>HH<00:00:01.400><c> HH</c>", (1.1, 1.3, 1.5)),
        (
            ASS.partition("Dialogue")[0]
            + r"Dialogue: 0,0:00:01.00,0:00:04.00,Default,,0,0,0,,{\k10}H{\k10}H {\kf20}HH {\k9}HH",
            (1.15, 1.3, 1.5),
        ),
    ],
)
def test_the_spoken_word_is_marked_and_a_few_can_show_at_a_time(text, times):
    frame = flat((0, 0, 0), 360, 640)
    for number, time in enumerate(times):
        shown = Subtitles(saved(text), highlight="#ff0000")(frame, time).astype(int)
        inked, red = (
            np.flatnonzero(each.any(axis=0)) for each in (shown[..., 0] > 128, shown[..., 0] > shown[..., 1] + 128)
        )
        assert (red.mean() - inked[0]) / np.ptp(inked) == pytest.approx(0.15 + 0.35 * number, abs=0.05)
    ink = [(Subtitles("a.srt", words=2)(frame, time) / 255).sum() for time in times]
    assert ink == pytest.approx([ink[0], ink[0], ink[0] / 2], rel=0.05)


@pytest.mark.usefixtures("either_path")
@pytest.mark.slow
def test_drawing_only_the_rows_of_the_captions_gives_the_same_picture():
    ffmpeg("-f lavfi -i color=0x806040:s=320x180:r=25:d=1.4 -pix_fmt yuv420p in.mp4")
    captions = Subtitles(saved(SRT)), Text("x", position=(0.1, 0.45), opacity=0.5)
    for number, passes in enumerate([captions[:1], captions, [Text("x", position=(0.5, 3))]]):
        render(Chain(*passes), "in.mp4", f"rows{number}.mkv", codec="ffv1")
        render(Chain(*passes, ColorGrade()), "in.mp4", f"whole{number}.mkv", codec="ffv1")
        assert difference(pictures(f"rows{number}.mkv"), pictures(f"whole{number}.mkv")) <= 3


def close_up(mouth_row, size=(200, 360)):
    frame, _ = crowd(size, [("grace_hopper.jpg", size[0] // 2, mouth_row - 38, 170)])
    return frame


def caption_rows(way, frames, **settings):
    """For each frame, the rows that a caption changes."""
    Path("talk.srt").write_text(
        "".join(f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\nLine {n}\n\n" for n in range(9))
    )
    settings = {"box": "#ff00ff", **settings}
    drawn, bare = (WAYS[way](chain, frames).astype(int) for chain in (Subtitles("talk.srt", **settings), Chain()))
    return [np.flatnonzero((np.abs(a - b).max(axis=2) > 40).sum(axis=1) > 20) for a, b in zip(drawn, bare, strict=True)]


@pytest.mark.parametrize("way", WAYS)
def test_a_caption_keeps_off_the_mouth_and_stays_there_while_the_head_nods(way):
    mouths = [round(250 + 22 * np.cos(n / 2.5)) for n in range(25)]
    rows = caption_rows(way, [close_up(mouth) for mouth in mouths])
    assert all(each.min() > mouth + 12 for each, mouth in zip(rows, mouths, strict=True))
    assert np.ptp([each.max() for each in rows]) <= 2


def test_a_caption_goes_to_the_top_where_there_is_no_room_below_and_a_given_position_is_kept():
    frames = [close_up(325, (640, 360))]
    assert caption_rows("arrays", frames)[0].max() < 90
    assert caption_rows("arrays", frames, position=(0.5, 0.06))[0].min() > 280


def test_a_caption_goes_back_only_with_a_new_cue_and_a_cut_of_the_film_agrees():
    frames = [close_up(265)] * 8 + [close_up(265 - 6 * n) for n in range(15)] + [close_up(175)] * 35
    lowest = [each.max() for each in caption_rows("file", frames)]
    moves = [n for n in range(1, len(lowest)) if abs(lowest[n] - lowest[n - 1]) > 5]
    assert len(moves) == 1
    assert moves[0] % 10 == 0
    whole = on_a_file(Subtitles("talk.srt"), frames)
    assert np.array_equal(on_a_file(Subtitles("talk.srt"), frames, start=2.5), whole[25:])


def test_subtitles_need_no_model():
    Path("talk.srt").write_text(SRT, encoding="utf-8")
    with closing(socket.create_server(("127.0.0.1", 0))) as unused:
        proxy = f"http://127.0.0.1:{unused.getsockname()[1]}"
    offline = {
        "POSTFX_MODELS": "",
        "XDG_CACHE_HOME": str(Path("cache").absolute()),
        "https_proxy": proxy,
        "no_proxy": "",
    }
    arguments = "render testcard out.mkv --size 320x180 --duration 1.2 -e subtitles:talk.srt"
    assert run(arguments, env=offline).count("Captions may cover faces") == 1
    run("render testcard with.mkv --size 320x180 --duration 1.2 -e subtitles:talk.srt")
    assert np.array_equal(pictures("out.mkv"), pictures("with.mkv"))
    ffmpeg("-f lavfi -i testsrc2=s=320x180:d=3 -g 5 in.mkv")
    in_workers = run("render in.mkv split.mkv -e subtitles:talk.srt --jobs 2", env=offline)
    assert in_workers.count("Captions may cover faces") == 1
