"""postfx changes the picture, and nothing else."""

import shutil
import struct
from pathlib import Path

import numpy as np
import pytest

from postfx import Chain, ShaderPass, render
from postfx.passes import ColorGrade, Invert
from support import (
    CARD,
    TONE,
    checksums,
    difference,
    duration,
    ffmpeg,
    pictures,
    probe,
    psnr,
    sound,
    streams,
    times,
    video,
)

both_ways = pytest.mark.parametrize("chain", [Chain(), Chain(ColorGrade())], ids=["untouched", "drawn"])
FLAT = "-f lavfi -i color=0xC8283C:s={}:r=25:d=0.2,format=rgb24,geq=r=200:g=40:b=60"


def luma(path, width, height):
    data = ffmpeg("-i", Path(path), f"-vf extractplanes=y,scale={width}:{height} -f rawvideo -")
    return np.frombuffer(data, np.uint8).reshape(-1, height, width)


def tags(matrix, primaries, transfer):
    return f"-colorspace {matrix} -color_primaries {primaries} -color_trc {transfer}"


@both_ways
@pytest.mark.parametrize("name", ["out.mp4", "out.mov", "out.mkv"])
def test_every_frame_and_the_sound_come_out(plain, chain, name):
    assert render(chain, plain, name).notices == ()
    assert (video(name)["codec_name"], video(name)["pix_fmt"]) == ("h264", "yuv420p")
    assert difference(times(name), times(plain)) < 1e-3
    assert checksums(name, "a", copy=True) == checksums(plain, "a", copy=True)
    assert psnr(pictures(name), pictures(plain)) > 30
    assert duration(name) == pytest.approx(2, abs=0.03)


def test_an_empty_chain_and_a_lossless_codec_change_nothing(plain):
    render(Chain(), plain, "out.mkv", codec="ffv1")
    assert checksums("out.mkv") == checksums(plain)


def test_an_mp4_can_play_before_it_has_all_arrived(plain):
    render(Chain(), plain, "out.mp4")
    data = Path("out.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.parametrize(
    ("matrix", "shown"),
    [
        ((0, 1, -1, 0), lambda f: np.rot90(f, -1)),
        ((-1, 0, 0, -1), lambda f: np.rot90(f, 2)),
        ((0, -1, 1, 0), np.rot90),
        ((-1, 0, 0, 1), np.fliplr),
        ((1, 0, 0, -1), np.flipud),
        ((0, 1, 1, 0), lambda f: f.swapaxes(0, 1)),
    ],
)
def test_phone_video_is_upright_before_the_effects(plain, matrix, shown):
    data = bytearray(plain.read_bytes())
    a, b, c, d = (65536 * n for n in matrix)
    struct.pack_into(">5i", data, data.index(b"tkhd") + 44, a, b, 0, c, d)
    Path("phone.mp4").write_bytes(data)
    render(
        ShaderPass("vec4 effect(vec4 c, vec2 uv) { return uv.y > 0.5 ? c : vec4(0, 0, 0, 1); }"),
        "phone.mp4",
        "out.mp4",
        crf=0,
    )
    expected = shown(pictures(plain)[0]).copy()
    expected[len(expected) // 2 :] = 0
    assert "side_data_list" not in video("out.mp4")
    assert psnr(pictures("out.mp4")[0], expected) > 28


@both_ways
@pytest.mark.parametrize(
    ("name", "recipe"),
    [
        ("variable.mp4", "-i PLAIN -vf select='lt(n,25)+not(mod(n-25,3))' -fps_mode vfr -c:a copy"),
        ("late.ts", "-itsoffset 0.4 -i PLAIN -i PLAIN -map 0:v -map 1:a -c copy -output_ts_offset 10"),
        ("edit-list.mp4", "-ss 0.72 -i PLAIN -c copy"),
        ("ntsc.mov", "-i PLAIN -r 30000/1001 -c:a copy"),
    ],
)
def test_each_frame_keeps_its_time_beside_the_sound(plain, chain, name, recipe):
    ffmpeg(recipe.replace("PLAIN", str(plain)), name)
    assert render(chain, name, "out.mp4").notices == ()
    before, after = (times(file) - float(streams(file, "audio")[0]["start_time"]) for file in (name, "out.mp4"))
    assert difference(after, before) < 2e-3
    assert times("out.mp4")[0] < 0.5


@pytest.mark.parametrize(
    ("name", "recipe"), [("raw.h264", "-c copy"), ("b.avi", "-c:v mpeg4 -bf 2 -q 2"), ("h264.avi", "")]
)
def test_missing_and_disordered_stamps_are_repaired(plain, name, recipe):
    ffmpeg("-i", plain, "-an", recipe or "-c:v libx264", name)
    assert render(Chain(), name, "out.mp4", crf=0).notices == ()
    assert checksums("out.mp4") == checksums(name)
    assert difference(np.diff(times("out.mp4")), 0.04) < 1e-3


def test_recordings_joined_end_to_end_play_in_turn(plain):
    ffmpeg("-i", plain, "-c copy part.ts")
    Path("twice.ts").write_bytes(Path("part.ts").read_bytes() * 2)
    render(Chain(), "twice.ts", "out.mp4", crf=0)
    assert checksums("out.mp4") == checksums(plain) * 2
    assert difference(np.diff(times("out.mp4")), 0.04) < 1e-3
    assert float(streams("out.mp4", "audio")[0]["duration"]) == pytest.approx(4, abs=0.1)


@both_ways
@pytest.mark.parametrize(
    ("size", "matrix", "range", "tagging", "expected"),
    [
        ("160x90", "bt709", "tv", tags("bt709", "bt709", "bt709"), "bt709"),
        ("1280x720", "bt601", "tv", tags("smpte170m", "smpte170m", "smpte170m"), "smpte170m"),
        ("160x90", "bt2020", "tv", tags("bt2020nc", "bt2020", "bt709"), "bt2020nc"),
        ("160x90", "bt709", "pc", tags("bt709", "bt709", "bt709") + " -color_range pc", "bt709"),
        ("160x90", "bt601", "tv", "", "smpte170m"),
        ("1280x720", "bt709", "tv", "", "bt709"),
    ],
)
def test_colours_come_out_as_they_went_in_and_tagged(chain, size, matrix, range, tagging, expected):
    ffmpeg(
        FLAT.format(size), f"-vf scale=out_color_matrix={matrix}:out_range={range} -pix_fmt yuv420p", tagging, "in.mp4"
    )
    render(chain, "in.mp4", "out.mp4")
    render(chain, "in.mp4", "out.png")
    assert (video("out.mp4")["color_space"], video("out.mp4")["color_range"]) == (expected, "tv")
    assert max(difference(pictures(name), (200, 40, 60)) for name in ("out.mp4", "out.png")) <= 2


@both_ways
@pytest.mark.parametrize(
    "recipe",
    [
        "-c:v png",
        "-c:v mjpeg -q 1 -pix_fmt yuvj422p",
        "-c:v ffv1 -pix_fmt yuv444p12le",
        "-c:v rawvideo -pix_fmt uyvy422",
    ],
)
@pytest.mark.parametrize("name", ["out.mp4", "out.webm"])
def test_other_pixel_formats_keep_their_colours(chain, recipe, name):
    ffmpeg(FLAT.format("160x90"), recipe, "in.mkv")
    render(chain, "in.mkv", name)
    assert difference(pictures(name), (200, 40, 60)) <= 3


@pytest.mark.parametrize(
    ("name", "settings", "codec", "format"),
    [
        ("out.mov", {}, "prores", "yuv422p10le"),
        ("out.mkv", {"codec": "ffv1"}, "ffv1", "yuv422p10le"),
        ("out.mp4", {"codec": "hevc"}, "hevc", "yuv420p10le"),
        ("out.mp4", {"precision": "float"}, "h264", "yuv420p10le"),
        ("out.mkv", {}, "h264", "yuv420p10le"),
    ],
)
def test_ten_bits_stay_ten_bits(name, settings, codec, format):
    ffmpeg("-f lavfi -i color=s=512x16:d=0.08,format=yuv422p10le,geq=lum=256+X/2:cb=512:cr=512 -c:v prores_ks in.mov")
    render(Chain(Invert(), Invert(), fuse=False), "in.mov", name, **settings)
    assert (video(name)["codec_name"], video(name)["pix_fmt"]) == (codec, format)
    assert len(np.unique(pictures(name, "rgb48le")[0, 8, :, 1])) > 150  # 8 bits would give 64
    assert difference(pictures(name), pictures("in.mov")) <= 2


@pytest.mark.parametrize(("transfer", "white", "grey"), [("arib-std-b67", 0.75, 0.38), ("smpte2084", 0.58, 0.38)])
def test_hdr_is_tone_mapped_unless_it_is_kept(transfer, white, grey):
    """The signal levels of reference white and 18% grey are from ITU-R BT.2408."""
    levels = f"64+876*if(lt(X\\,16)\\,0\\,if(lt(X\\,32)\\,{grey}\\,if(lt(X\\,48)\\,{white}\\,1)))"
    ffmpeg(
        f"-f lavfi -i color=s=64x32:d=0.08,format=yuv420p10le,geq=lum={levels}:cb=512:cr=512",
        tags("bt2020nc", "bt2020", transfer),
        "-qp 0 in.mp4",
    )
    assert "tone-mapped" in render(Chain(), "in.mp4", "sdr.mp4").notices[0]
    assert [video("sdr.mp4")[key] for key in ("pix_fmt", "color_transfer", "color_primaries")] == [
        "yuv420p",
        "bt709",
        "bt709",
    ]
    assert difference(pictures("sdr.mp4")[0, 8, 8::16, 1], (0, 108, 230, 252)) < 5
    render(Chain(ColorGrade()), "in.mp4", "hdr.mp4", hdr="keep")
    assert [video("hdr.mp4")[key] for key in ("pix_fmt", "color_transfer", "color_space")] == [
        "yuv420p10le",
        transfer,
        "bt2020nc",
    ]
    assert difference(pictures("hdr.mp4")[0, 8, 8::16], pictures("in.mp4")[0, 8, 8::16]) <= 2


@both_ways
@pytest.mark.parametrize("format", ["yuv444p", "yuv420p"])
def test_an_odd_size_gains_a_pixel_and_says_so(plain, chain, format):
    ffmpeg("-i", plain, f"-vf scale=161:91,setsar=1 -c:v ffv1 -pix_fmt {format} -frames:v 3 -an in.mkv")
    assert "162x92" in render(chain, "in.mkv", "out.mp4").notices[0]
    assert psnr(luma("out.mp4", 162, 92)[:, :91, :161], luma("in.mkv", 161, 91)) > 33
    assert render(chain, "in.mkv", "out.mkv", codec="ffv1").notices == ()
    assert psnr(luma("out.mkv", 161, 91), luma("in.mkv", 161, 91)) > 33


def test_wide_pixels_keep_their_shape(plain):
    ffmpeg("-i", plain, "-vf scale=120:90 in.mp4")
    render(Invert(), "in.mp4", "out.mp4")
    assert [video("out.mp4")[key] for key in ("width", "height", "display_aspect_ratio")] == [160, 90, "16:9"]


def test_interlaced_video_loses_its_combing():
    ffmpeg(
        "-f lavfi -i color=s=160x96:r=50:d=1,geq=lum=16+200*lt(X\\,3*N):cb=128:cr=128 -vf interlace=lowpass=0 -flags +ildct+ilme -crf 5 in.mp4"
    )
    assert "deinterlaced" in render(Invert(), "in.mp4", "out.mp4").notices[0]
    before, after = (np.abs(np.diff(pictures(name).astype(int), axis=1)).mean() for name in ("in.mp4", "out.mp4"))
    assert after < before / 5
    assert len(times("out.mp4")) == 25
    assert video("out.mp4")["field_order"] == "progressive"


def test_a_change_of_size_is_fitted_to_the_first(plain):
    parts = [
        ffmpeg("-i", plain, f"-vf scale={size},setsar=1 -frames:v 5 -f h264 -")
        for size in ("160:90", "320:180", "60:60")
    ]
    Path("in.h264").write_bytes(b"".join(parts))
    assert "changes size" in render(Chain(ColorGrade()), "in.h264", "out.mp4").notices[0]
    result = pictures("out.mp4")
    assert result.shape == (15, 90, 160, 3)
    assert psnr(result[5], result[0]) > 22
    assert result[12, :, :30].max() < 20 < result[12, :, 40:120].mean()


@both_ways
@pytest.mark.parametrize(
    ("source", "recipe"),
    [("in.mov", "-c:v prores_ks -pix_fmt yuva444p10le"), ("in.webm", "-pix_fmt yuva420p -lossless 1")],
)
@pytest.mark.parametrize("name", ["out.mov", "out.webm", "out.mkv", "out.png"])
def test_alpha_is_kept(chain, source, recipe, name):
    ffmpeg("-f lavfi -i color=s=64x32:d=0.08,format=rgba,geq=r=200:g=40:b=60:a=4*X", recipe, source)
    render(chain, source, name)
    result = pictures(name, "rgba", "-c:v libvpx-vp9" if name.endswith("webm") else "")[0]
    assert difference(result[..., 3], 4 * np.arange(64)) <= 4
    assert difference(result[..., :3], (200, 40, 60)) <= 4


def test_alpha_that_cannot_be_kept_is_black_and_named():
    ffmpeg("-f lavfi -i color=s=64x32:d=0.08,format=rgba,geq=r=200:g=40:b=60:a=128 -c:v png in.mov")
    assert "cannot hold alpha" in render(Chain(), "in.mov", "out.mp4").notices[0]
    assert difference(pictures("out.mp4"), (100, 20, 30)) <= 2


@pytest.fixture
def many_tracks(plain):
    Path("words.srt").write_text("1\n00:00:00,200 --> 00:00:01,200\nこんにちは\n", encoding="utf-8")
    chapters = "".join(f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={n}000\nEND={n + 1}000\ntitle=Part {n}\n" for n in (0, 1))
    Path("tags.txt").write_text(f";FFMETADATA1\ntitle=Holiday\n{chapters}")
    ffmpeg("-i", plain, "-frames:v 1 cover.jpg")
    ffmpeg("-i", plain, "-i words.srt -i tags.txt -map 0:v -map 0:a -map 0:a -map 1 -map_metadata 2 -c copy -metadata:s:a:1 language=jpn "
           "-attach cover.jpg -metadata:s:t mimetype=image/jpeg -attach words.srt -metadata:s:t:1 mimetype=font/ttf in.mkv")  # fmt: skip


def summary(path):
    found = probe(path, "-show_streams -show_chapters -show_format")
    tracks = sorted(
        (s["codec_type"], s.get("codec_name", ""), s["disposition"]["attached_pic"])
        for s in found["streams"]
        if s["codec_type"] != "data"
    )
    return tracks, [c["tags"]["title"] for c in found["chapters"]], found["format"]["tags"]["title"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_tracks_chapters_tags_and_cover_survive(many_tracks, jobs):
    assert render(Invert(), "in.mkv", "out.mkv", jobs=jobs).notices == ()
    assert summary("out.mkv") == summary("in.mkv")
    assert streams("out.mkv", "audio")[1]["tags"]["language"] == "jpn"
    assert ffmpeg("-i out.mkv -f srt -") == ffmpeg("-i in.mkv -f srt -")


def test_what_a_container_cannot_hold_is_named(many_tracks):
    notices = " ".join(render(Invert(), "in.mkv", "out.mp4").notices)
    tracks = [
        ("audio", "aac", 0),
        ("audio", "aac", 0),
        ("subtitle", "mov_text", 0),
        ("video", "h264", 0),
        ("video", "mjpeg", 1),
    ]
    assert summary("out.mp4") == (tracks, ["Part 0", "Part 1"], "Holiday")
    assert "from subrip to mov_text" in notices
    assert "attachment" in notices
    assert render(Invert(), "out.mp4", "again.mp4").notices == ()
    assert summary("again.mp4") == summary("out.mp4")


def cues(path):
    """Start, end and text of each subtitle."""
    blocks = (
        block.split("\n", 2)
        for block in ffmpeg("-i", path, "-f srt -").decode().replace("\r", "").strip().split("\n\n")
    )
    return [
        (*(float(t[3:5]) * 60 + float(t[6:].replace(",", ".")) for t in span.split(" --> ")), text)
        for _, span, text in blocks
    ]


def subtitled(name, seconds):
    Path("words.srt").write_text(
        f"1\n00:00:01,000 --> 00:00:02,000\nfirst\n\n2\n00:{seconds // 60:02}:02,000 --> 00:{seconds // 60:02}:16,000\n"
        f"<i>長い</i> a < b & c\nbelow\n\n3\n00:{seconds // 60:02}:17,000 --> 00:{seconds // 60:02}:19,000\nlast\n",
        encoding="utf-8",
    )
    codec = "mov_text" if name.endswith("mp4") else "srt"
    ffmpeg(f"-f lavfi -i color=s=16x16:r=2:d={seconds} -i words.srt -g 2 -c:s {codec} -metadata:s:s language=jpn", name)


@pytest.mark.parametrize(
    ("source", "name"), [("in.mkv", "out.mp4"), ("in.mkv", "out.mov"), ("in.mp4", "out.mkv"), ("in.mkv", "out.webm")]
)
def test_text_subtitles_are_converted_to_fit(source, name):
    subtitled(source, 20)
    assert "was converted" in render(Chain(), source, name).notices[0]
    assert cues(name) == [(1, 2, "first"), (2, 16, "<i>長い</i> a < b & c\nbelow"), (17, 19, "last")]
    assert streams(name, "subtitle")[0]["tags"]["language"] == "jpn"


@pytest.mark.parametrize("source", ["in.mkv", "in.mp4"])
@pytest.mark.parametrize(("name", "minutes", "jobs"), [("out.mkv", 0, 1), ("out.mp4", 6, 1), ("out.mkv", 6, 2)])
def test_a_cut_keeps_the_subtitle_that_is_showing(source, name, minutes, jobs):
    subtitled(source, 60 * minutes + 20)
    render(Chain(), source, name, start=60 * minutes + 14, duration=4, jobs=jobs)
    assert cues(name) == [(0, 2, "<i>長い</i> a < b & c\nbelow"), (3, 4, "last")]


@pytest.mark.parametrize("name", ["out.mp4", "out.mov", "out.mkv"])
def test_a_sound_track_in_an_unknown_codec_is_dropped_and_named(plain, name):
    """As the spatial sound of recent phones is."""
    ffmpeg("-i", plain, "-map 0 -map 0:a -c copy -c:a:1 pcm_s16le in.mov")
    Path("in.mov").write_bytes(Path("in.mov").read_bytes().replace(b"sowt", b"zzzz"))
    assert "Track 2 (audio, unknown codec) was dropped" in render(Invert(), "in.mov", name).notices[0]
    assert [stream["codec_name"] for stream in streams(name)] == ["h264", "aac"]


def test_a_cameras_timecode_and_tags_survive(plain):
    ffmpeg(
        "-i",
        plain,
        "-c copy -timecode 01:02:03:04 -metadata com.apple.quicktime.model=Phone -movflags use_metadata_tags in.mov",
    )
    assert render(Invert(), "in.mov", "out.mov").notices == ()
    assert streams("out.mov", "data")[0]["tags"]["timecode"] == "01:02:03:04"
    assert probe("out.mov", "-show_format")["format"]["tags"]["com.apple.quicktime.model"] == "Phone"


BEEP = "-f lavfi -i aevalsrc=sin(4000*t)*gte(t\\,1):s={}:d=2:c={}"


def beep_time(path):
    return np.argmax(np.abs(sound(path)) > 0.2) / 48_000 - times(path)[0]


@pytest.mark.parametrize(
    ("source", "rate", "layout", "name", "codec"),
    [("pcm_s16le", 44100, "mono", "out.mp4", "aac"), ("aac", 44100, "stereo", "out.webm", "opus"), ("ac3", 48000, "5.1", "out.webm", "opus"),
     ("pcm_s24le", 96000, "5.1", "out.mp4", "aac"), ("pcm_u8", 8000, "mono", "out.mp4", "aac")],
)  # fmt: skip
def test_sound_that_does_not_fit_is_re_encoded_in_step(source, rate, layout, name, codec):
    ffmpeg(CARD, BEEP.format(rate, layout), f"-pix_fmt yuv420p -c:a {source} in.mkv")
    assert "re-encoded" in render(Invert(), "in.mkv", name).notices[0]
    assert [streams(name, "audio")[0][key] for key in ("codec_name", "channels")] == [
        codec,
        streams("in.mkv", "audio")[0]["channels"],
    ]
    assert beep_time(name) == pytest.approx(beep_time("in.mkv"), abs=0.015)


@pytest.mark.parametrize(
    ("source", "codec", "name"),
    [("in.mp4", "aac", "out.mp4"), ("in.mkv", "aac", "out.mkv"), ("in.mov", "pcm_s16le", "out.mov"), ("in.ts", "aac", "out.mp4"),
     ("in.mkv", "flac", "out.mkv"), ("in.avi", "pcm_s16le", "out.mp4")],
)  # fmt: skip
@pytest.mark.usefixtures("either_path")
def test_a_cut_is_exact_to_the_frame_and_cuts_the_sound(source, codec, name):
    ffmpeg(CARD, BEEP.format(48000, "mono"), f"-pix_fmt yuv420p -c:v libx264 -g 12 -c:a {codec}", source)
    chain = ShaderPass("vec4 effect(vec4 c, vec2 uv) { return c * time / 2.0; }")
    render(chain, source, "whole.mp4", crf=0)
    first = int(np.argmax(times("whole.mp4") >= 0.5995))
    render(chain, source, name, start=0.6, duration=0.8, crf=0)
    assert checksums(name) == checksums("whole.mp4")[first : first + 20]
    assert times(name)[0] == 0
    assert duration(name) == pytest.approx(0.8, abs=0.03)
    assert beep_time(name) == pytest.approx(beep_time("whole.mp4") - first / 25, abs=0.02)


@pytest.mark.parametrize("fps", [10, 50, "29.97"])
@pytest.mark.usefixtures("either_path")
def test_a_new_rate_shows_the_frame_of_each_moment(plain, fps):
    render(Chain(), plain, "out.mp4", fps=fps, crf=0)
    ticks = np.arange(np.ceil(2 * float(fps))) / float(fps)
    assert difference(times("out.mp4"), ticks) < 1e-4
    assert checksums("out.mp4") == list(np.array(checksums(plain))[(ticks * 25 + 0.02).astype(int)])


@pytest.mark.parametrize(("size", "expected"), [("80x60", (80, 60)), ("320x", (320, 180)), ((None, 44), (78, 44))])
def test_size(plain, size, expected):
    render(Chain(), plain, "out.mp4", size=size, fit="stretch")
    assert (video("out.mp4")["width"], video("out.mp4")["height"]) == expected
    assert psnr(luma("out.mp4", *expected), luma(plain, *expected)) > 33


@pytest.mark.parametrize("name", ["-旅行 100%d: final.MP4", "concat:a|b.mp4", "pipe:0.mp4", 'it\'s "$HOME" [1].mkv'])
def test_a_name_is_only_a_name(plain, name):
    shutil.copy(plain, name)
    Path("out").mkdir()
    render(Invert(), name, Path("out", name))
    assert len(times(Path("out", name))) == 50


def test_sound_outlasting_the_picture_is_kept():
    ffmpeg(CARD, TONE.replace("d=2", "d=9"), "-pix_fmt yuv420p in.mkv")
    assert render(Invert(), "in.mkv", "out.mkv").notices == ()
    assert checksums("out.mkv", "a", copy=True) == checksums("in.mkv", "a", copy=True)
