"""Where people are, as coarsely as a model sees it: its answer, steadied over time and cleared of stray patches."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ..errors import MediaError
from ..gl.arrays import Array
from ..media.pyramid import Pyramid
from ..media.scaling import largest_channel
from . import flow
from .known_models import SQUARE, WIDE
from .model import Model
from .picture_model import run_on, size_for

_NOISE, _MISMATCH = 5.0, 22.0  # levels of difference, where the flow should have left none
_DECAY = 0.85  # for each frame further away
_DOUBTFUL, _CONVINCING = 0.55, 0.7  # the share of a patch of which the model is sure
_DISPUTED = 0.06  # frame heights in from the edge
_SAY_AGAINST, _SAY_FOR = np.float32(0.85), np.float32(0.6)  # of a second opinion, that a pixel is of a person
_BORDER = 15  # pixels of the model's mask
_MOST_DOUBT = 0.04  # of the frame
_MARGIN, _DOUBT_MARGIN = 1, 8  # pixels of the model's mask
_FOLLOWED = 0.7  # the mean trust along an edge
_UNCHECKED = 0.25  # the weight of a mask with no second opinion; with more, its own errors flicker
_FAINT = 0.1  # a weight, below which a correction from other frames fades out
_SPECK, _SMALL_PERSON = 0.002, 0.02  # of the frame


class Segmentation(NamedTuple):
    mask: Array
    small: Array
    """What the model saw."""
    age: int = 0
    """Frames since the model ran, if the mask has been carried along the motion instead."""
    doubt: Array | None = None
    """From 0 to 1: where the motion did not explain a change since then."""


class Step(NamedTuple):
    """From a frame to its neighbour."""

    places: Array
    """For each pixel, where the same point is there."""
    trust: Array
    say: Array
    """What the neighbour's tally is multiplied by on the way here."""


def segment(picture: Pyramid, model: Model | None, width: int, height: int) -> Segmentation:
    """The size is the frame's. A live run's `picture` may shrink, and its masks must keep one size."""
    model = model or (WIDE if width >= 1.5 * height else SQUARE)
    small = picture.rgb_at(size_for(model, width, height))
    return Segmentation(_mask_by(model, small), small)


def _mask_by(model: Model, rgb: Array) -> Array:
    return _as_mask(run_on(model, rgb * np.float32(1 / 255)), model.name)


def second_opinion(first: Array, picture: Pyramid) -> Array:
    """In a square round a head, the model sees more and takes less of the room for a collar or an ear."""
    mask, (width, height) = first.copy(), picture.size
    scale_x, scale_y = width / mask.shape[1], height / len(mask)
    for rows, columns in _squares_round_heads(mask, min(width, height) / scale_x, min(width, height) / scale_y):
        size = size_for(SQUARE, 1, 1)
        square = picture.view(
            complex(columns.start * scale_x, rows.start * scale_y), min(width, height) / size[0], size
        )
        here = mask[rows, columns]
        second = cv2.resize(cv2.flip(_mask_by(SQUARE, cv2.flip(square, 1)), 1), here.shape[::-1])
        # Its say ends toward the square's sides, and well inside a person, who may be cut off there.
        is_within = np.zeros_like(mask)
        is_within[rows, columns] = 1
        say = (2 * cv2.blur(is_within, (_BORDER, _BORDER))[rows, columns] - 1).clip(0, 1)
        say *= np.clip(2 - _depth(mask > 0.5)[rows, columns] / _DISPUTED, 0, 1)
        here += say * np.where(second < here, _SAY_AGAINST, _SAY_FOR) * (second - here)
    return cv2.subtract(mask, first)


def _depth(is_person: Array) -> Array:
    """From the nearest edge, in frame heights."""
    depth: Array = cv2.distanceTransform(is_person.view(np.uint8), cv2.DIST_L2, 3) / len(is_person)
    return depth


def _squares_round_heads(mask: Array, across: float, down: float) -> list[tuple[slice, slice]]:
    """One; or two, for people who sit far apart. The sides are in the mask's pixels, which need not be square."""
    rows, columns = np.nonzero(mask > 0.5)
    if not len(rows):
        return []
    heads = np.sort(columns[rows <= (rows[0] + rows[-1]) / 2])
    first, last = heads[len(heads) // 50], heads[-1 - len(heads) // 50]
    middles = [heads.mean()] if last - first < 1.1 * across else [first + 0.4 * across, last - 0.4 * across]

    def span(start: float, length: float, whole: int) -> slice:
        held = min(max(round(start), 0), whole - round(length))
        return slice(held, held + round(length))

    if min(across, down) < _BORDER:
        return []
    return [(span(rows[0] - 0.1 * down, down, len(mask)), span(x - across / 2, across, mask.shape[1])) for x in middles]


def _as_mask(outputs: list[Array], name: str) -> Array:
    """Models give a probability or its logit, for the person or for the background and then the person."""
    mask = outputs[0].squeeze()
    is_logit = mask.min() < -0.5 or mask.max() > 1.5
    if mask.ndim == 3 and 2 in (mask.shape[0], mask.shape[2]):
        background, mask = mask if mask.shape[0] == 2 else mask.transpose(2, 0, 1)
        mask = mask - background if is_logit else mask
    if len(outputs) != 1 or mask.ndim != 2:
        raise MediaError(f"{name} must give one mask, but its outputs have the shapes {[o.shape for o in outputs]}.")
    probability: Array = 0.5 + 0.5 * np.tanh(mask / 2) if is_logit else mask.clip(0, 1)
    return probability


def _at(size: tuple[int, ...], picture: Array) -> Array:
    return picture if picture.shape[1::-1] == size else cv2.resize(picture, size)


def step(near: Segmentation, far: Segmentation, opposite: Step | None = None) -> Step:
    """If the `opposite` step is known, the motion need not be searched for."""
    height, width = near.mask.shape
    a, b = (_at((width, height), each.small) for each in (near, far))
    if opposite:
        places = flow.places(flow.reversed_flow(opposite.places - flow.pixel_grid(width, height)))
    else:
        places = flow.places(flow.between(flow.grey(a), flow.grey(b)))
    left = cv2.blur(largest_channel(cv2.absdiff(a, flow.sampled(b, places))), (3, 3)).astype(np.float32)
    trust = np.clip((_MISMATCH - left) / (_MISMATCH - _NOISE), 0, 1)
    return Step(places, trust, cv2.merge([_DECAY * trust] * 4))


def follows_the_edge(step: Step, mask: Array) -> bool:
    """Whether the motion explains the picture along the edge of the mask that it starts from."""
    edge = cv2.morphologyEx((mask > 0.5).view(np.uint8), cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    return cv2.mean(step.trust, edge)[0] >= _FOLLOWED


def tally(mask: Array, correction: Array | None = None) -> Array:
    """The mask and what a second opinion adds to it, each followed by its weight."""
    if correction is None:
        return cv2.merge([_UNCHECKED * mask, np.full_like(mask, _UNCHECKED), *[np.zeros_like(mask)] * 2])
    return cv2.merge([mask, ones := np.ones_like(mask), correction, ones])


def carried(before: Segmentation, picture: Pyramid) -> tuple[Segmentation, Step]:
    """A mask moved on to the next picture, with the step back."""
    now = before._replace(small=picture.rgb_at((before.small.shape[1], len(before.small))))
    back = step(now, before)
    doubt = 1 - back.trust
    if before.doubt is not None:
        doubt = np.maximum(doubt, flow.sampled(before.doubt, back.places))
    return Segmentation(flow.sampled(before.mask, back.places), now.small, before.age + 1, doubt), back


def is_trusted(segmentation: Segmentation) -> bool:
    return segmentation.doubt is None or float(segmentation.doubt.mean()) < _MOST_DOUBT


def with_margin(mask: Array, doubt: Array | None, widens: bool) -> Array:
    """Wider, or else narrower: by a little everywhere, so that the edge holds still, and by more where in doubt."""

    def moved(values: Array, pixels: int, outward: bool) -> Array:
        return (cv2.dilate if outward else cv2.erode)(values, np.ones((2 * pixels + 1,) * 2, np.uint8))

    near = moved(mask, _MARGIN, widens)
    if doubt is None:
        return near
    result: Array = near + moved(doubt, _MARGIN, True) * (moved(mask, _DOUBT_MARGIN, widens) - near)
    return result


def steadied(own: Array, *paths: Sequence[tuple[Step, Array]]) -> Array:
    """The mean mask of a frame's `own` tally and those of the frames around it, each carried here along the motion."""
    total = own.copy()
    for path in paths:
        carried: Array = np.zeros_like(total)
        for each, theirs in reversed(path):
            carried += theirs
            carried = flow.sampled(carried, each.places)
            carried *= each.say
        total += carried
    masks, mask_weights, corrections, correction_weights = cv2.split(total)
    average: Array = (masks / mask_weights + corrections / np.maximum(correction_weights, _FAINT)).clip(0, 1)
    return average


def without_strays(mask: Array) -> Array:
    """The model is sure of nearly all of a person, and of little of a chair.

    Where the two touch they make one doubtful patch, and the person is the part of it that meets a higher bar.
    """
    kept = _convincing(mask > 0.5, mask > 0.9, _SPECK)
    if ((is_certain := mask > 0.98) & (kept < 1)).any():
        kept = np.maximum(kept, _convincing(mask > 0.85, is_certain, _SMALL_PERSON))
    cleared: Array = mask * cv2.dilate(kept, np.ones((7, 7), np.uint8))
    return cleared


def _convincing(is_patch: Array, is_sure: Array, least_area: float) -> Array:
    """For each pixel, from 0 to 1: whether its patch is large enough, and the model is sure of enough of it."""
    count, labels = cv2.connectedComponents(is_patch.view(np.uint8))
    area = np.bincount(labels[is_patch], minlength=count).clip(1)
    sure = np.bincount(labels[is_sure], minlength=count) / area
    is_large = np.interp(area / labels.size, (least_area / 2, least_area), (0, 1))
    by_patch = np.interp(sure, (_DOUBTFUL, _CONVINCING), (0, 1)) * is_large
    kept: Array = by_patch.astype(np.float32).take(labels)
    return kept
