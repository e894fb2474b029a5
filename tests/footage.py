"""Moving footage whose motion is known."""

import itertools

import cv2
import numpy as np

from outside import FOLDER
from portraits import picture
from postfx import Chain, read_frames, render
from support import pictures

SIZE = (240, 160)


def view(x=0.0, y=0.0, degrees=0.0, name="astronaut.png", size=SIZE):
    """A part of a photo, which has moved that far right and down."""
    photo = picture(name)
    place = cv2.getRotationMatrix2D((photo.shape[1] / 2, photo.shape[0] / 2), degrees, 1)
    place[:, 2] += (size[0] - photo.shape[1]) / 2 + x, (size[1] - photo.shape[0]) / 2 + y
    return cv2.warpAffine(photo, place, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)


def shaky(count, pan=0.0):
    moves = np.random.default_rng(0).normal(0, (2.5, 2.5, 0.5), (count, 3))
    return [view(x + pan * (n - count / 2), y, degrees) for n, (x, y, degrees) in enumerate(moves)]


def in_a_car(count):
    return pictures(FOLDER / "carphone_pristine.mp4")[:count]


def noisy(frames, sigma=10):
    return np.uint8((frames + np.random.default_rng(0).normal(0, sigma, np.shape(frames))).round().clip(0, 255))


def stored(frames, name="in%03d.png"):
    render(Chain(), list(frames), name, overwrite=True, **({} if "%" in name else {"codec": "ffv1"}))
    return name


def filmed(chain, frames, **options):
    """As a file's render draws them, with the later frames at hand."""
    return np.array([frame for _, frame in read_frames(stored(frames), chain, **options)])


def called(chain, frames):
    return np.array([chain(frame, n / 30) for n, frame in enumerate(frames)])


def steps(frames):
    """From each frame to the next, in pixels right and down, by phase correlation."""
    greys = [np.float32(frame).mean(axis=2) for frame in frames]
    window = cv2.createHanningWindow(greys[0].shape[::-1], cv2.CV_32F)
    return np.array([cv2.phaseCorrelate(a * window, b * window)[0] for a, b in itertools.pairwise(greys)])
