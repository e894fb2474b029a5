"""Telling one person's face from another's."""

import math

import cv2
import numpy as np

from ..gl.arrays import Array, as_bytes, visible
from ..gl.planes import Pixels, size_of
from ..media.pyramid import Pyramid
from ..media.scaling import cropped, rgb_at, scaled, square_in
from . import detection, searches
from .detection import Face
from .known_models import IDENTITY

SURELY_SAME = 0.45
MAYBE_SAME = 0.25
"""Cosines between two embeddings."""

_PLAIN = 0.78  # a detection's score
_PHOTO_PIXELS = 1920 * 1080
_SIDE = 112  # pixels
_EYES, _MOUTH = 56 + 51.6j, 56 + 92.3j  # where SFace expects them


def as_photo(pixels: Array) -> Array:
    """RGB bytes, no larger than it takes to know a face."""
    height, width = pixels.shape[:2]
    scale = min(math.sqrt(_PHOTO_PIXELS / (width * height)), 1)
    return rgb_at(as_bytes(visible(pixels)), (max(round(width * scale), 1), max(round(height * scale), 1)))


def plain_faces(picture: Array) -> list[Face]:
    """Those that leave no doubt. A face that fills the picture needs room around it to be found."""
    border = round(0.25 * min(picture.shape[:2]) * (max(picture.shape[:2]) < 700))
    padded = cv2.copyMakeBorder(picture, border, border, border, border, cv2.BORDER_CONSTANT)
    found = detection.find(Pyramid.of(padded), searches.everywhere(*size_of(padded)))
    moved = np.array([1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 0]) * border
    return [Face(*(np.array(face) - moved).tolist()) for face in found if face.score >= _PLAIN and face.size >= 20]


def portrait(frame: Pixels, face: Face) -> Array:
    """The face upright, at the size and in the place that the model was trained on."""
    eyes, mouth = complex(face.eyes_x, face.eyes_y), complex(face.mouth_x, face.mouth_y)
    step = (mouth - eyes) / (_MOUTH - _EYES) or 1
    corner = eyes - step * _EYES
    to_frame = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
    detail = int(np.clip(abs(step), 1, 8))  # a large face is averaged down, and not sampled
    to_frame[:, :2] /= detail
    left, top, right, bottom = square_in(frame, eyes.real, eyes.imag, abs(step) * _SIDE)
    rgb = rgb_at(cropped(frame, left, top, right, bottom), (right - left, bottom - top))
    to_frame[:, 2] -= left, top
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    large = cv2.warpAffine(rgb, to_frame, (detail * _SIDE,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return scaled(large, (_SIDE, _SIDE))


def embedding(picture: Array) -> Array:
    """Of a portrait: a unit vector, which is much the same for every picture of one person."""
    vector = IDENTITY(picture.transpose(2, 0, 1)[None].astype(np.float32))[0].ravel()
    return np.asarray(vector / max(float(np.linalg.norm(vector)), 1e-9))


def resemblance(a: Array, b: Array) -> float:
    """Between two portraits, up to 1, by their features alone. It is quick, and tells only that little has changed."""

    def features(picture: Array) -> Array:
        grey = cv2.resize(picture[24:104, 20:92], (24, 24), interpolation=cv2.INTER_AREA).mean(axis=2, dtype=np.float32)
        return np.ravel(grey - cv2.GaussianBlur(grey, (0, 0), 3))

    first, second = features(a), features(b)
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-6))


def cut_out(frame: Array, face: Face, others: list[Face]) -> Array:
    """With any other face filled in, so that the picture is of one person."""
    left, top = (max(round(middle - face.size), 0) for middle in face[:2])
    picture = frame[top : round(face.y + face.size), left : round(face.x + face.size)].copy()
    y, x = np.indices(picture.shape[:2]) + np.array([top, left])[:, None, None]
    is_own = np.hypot(x - face.x, y - face.y) < 0.55 * face.size
    for other in others:
        picture[(np.hypot(x - other.x, y - other.y) < 0.6 * other.size) & ~is_own] = 128
    return picture
