"""@track beside OpenCV's CSRT, and what it costs to choose a person."""

import json
import os
import subprocess
import sys
import time

import cv2
import numpy as np

from postfx import read_frames
from postfx.media.pyramid import Pyramid
from postfx.vision import tracker

from .measure import Bench, call, compare, race, report
from .processor import with_a_face

_CSRT = """
import json, sys, time, cv2, numpy
frames, boxes = numpy.load(sys.argv[1]), [json.loads(sys.argv[2])]
began, csrt = time.process_time(), cv2.TrackerCSRT.create()
csrt.init(frames[0], boxes[0])
boxes += [csrt.update(frame)[1] for frame in frames[1:]]
print(json.dumps([time.process_time() - began, boxes]))
"""
_PLATE = cv2.putText(np.full((36, 110, 3), 225, np.uint8), "K7 42XB", (4, 27), 0, 0.8, (20, 20, 20), 2)


def _pasted(bench: Bench) -> tuple[np.ndarray, list[np.ndarray]]:
    """A plate that wanders over real footage, turns, smears, dims and passes behind a post; and where it shows."""
    frames, plates = [], []
    for n, (_, frame) in enumerate(read_frames(bench.clip(720, 6))):
        covers, pictures = [], []
        for at in n + np.linspace(-0.25, 0.25, 5) * bool(n):
            place = cv2.getRotationMatrix2D((55, 18), 20 * np.sin(at / 19), 1 + 0.3 * np.sin(at / 23))
            place[:, 2] += 585 + 380 * np.sin(at / 21), 342 + 150 * np.sin(at / 13)
            covers.append(cv2.warpAffine(np.ones((36, 110), np.float32), place, (1280, 720)))
            pictures.append(cv2.warpAffine(np.float32(_PLATE), place, (1280, 720)))
        cover = np.mean(covers, axis=0)
        shown = (frame * (1 - cover[..., None]) + np.mean(pictures, axis=0)) * (0.75 + 0.25 * np.cos(n / 9))
        shown[:, 400:520], cover[:, 400:520] = 70, 0
        frames.append(np.uint8(shown))
        plates.append(cover > 0.5)
    return np.array(frames), plates


def against_csrt(bench: Bench) -> None:
    (frames, plates), contrib = _pasted(bench), bench.folder / "contrib"
    call(
        [
            sys.executable,
            "-m",
            "pip",
            "install",
            "-q",
            "--no-deps",
            "--target",
            contrib,
            "opencv-contrib-python-headless",
        ]
    )
    np.save(file := bench.folder / "frames.npy", frames)
    command = [sys.executable, "-c", _CSRT, file, "[585, 342, 110, 36]"]
    their_time, boxes = json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(contrib)}))

    began = time.process_time()
    states = [tracker.started(Pyramid.of(frames[0]), tracker.Box(0.5, 0.5, 110 / 1280, 36 / 720), 0)]
    for n, frame in enumerate(frames[1:], 1):
        states.append(tracker.followed(states[-1], Pyramid.of(frame), n / 20))
    our_time, ours, theirs = time.process_time() - began, 0, 0
    for state, (left, top, width, height), plate in zip(states, boxes, plates, strict=True):
        mask = (tracker.mask_of(state.box, 1280, 720) > 127) & (state.status in ("seen", "unsure"))
        growth, (y, x) = max(np.sqrt(mask.sum() / max(width * height, 1)), 1) / 2, np.nonzero(plate)
        is_inside = (abs(x - left - width / 2) <= growth * width) & (abs(y - top - height / 2) <= growth * height)
        ours, theirs = ours + (mask[plate].sum() >= 0.99 * len(x)), theirs + (is_inside.sum() >= 0.99 * len(x))
    detail = f"{ours} against {theirs}, of {len(frames)}"
    report("@track: frames in which 99% is covered / CSRT's", ours / max(theirs, 1), detail, at_least=1)
    report(
        "@track / CSRT, processor time",
        our_time / their_time,
        f"{our_time:.2f} s against {their_time:.2f} s",
        at_most=0.5,
    )


def choosing_a_person(bench: Bench) -> None:
    source = with_a_face(bench, 720)
    host = os.path.join(os.environ["POSTFX_MODELS"], "astronaut.png")
    commands = (bench.render(source, "out.mp4", effect) for effect in (f"hide_faces:spare={host}", "hide_faces"))
    compare("`hide_faces:spare=PICTURE` / `hide_faces`", *race(bench.runs, *commands), at_most=1.2)
