"""Where people are, as coarsely as a model sees it: its answer, steadied over time and cleared of stray patches."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ..errors import MediaError
from ..gl.arrays import Array
from . import models
from .network import Network, built_in, rgb_at, scaled

_GLIMPSE = (64, 36)
_NOISE, _MOTION = 2.0, 7.0  # levels of difference between two glimpses
_DOUBTFUL, _CONVINCING = 0.55, 0.7  # the share of a patch of which the model is sure
_SPECK = 0.002  # of the frame


class Segmentation(NamedTuple):
    mask: Array
    small: Array
    """What the model saw."""
    glimpse: Array
    """The frame, so small that sensor noise has averaged out."""


def segment(rgb: Array, network: Network | None) -> Segmentation:
    height, width = rgb.shape[:2]
    network = network or built_in(models.WIDE if width >= 1.5 * height else models.SQUARE)
    small = rgb_at(rgb, network.size_for(width, height))
    outputs = network(small * np.float32(1 / 255))
    return Segmentation(_as_mask(outputs, network.name), small, scaled(small, _GLIMPSE))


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


def steadied(segmentations: Sequence[Segmentation]) -> Array:
    """The last mask, averaged with each earlier one wherever the picture has not changed since."""
    *earlier, (mask, _, glimpse) = segmentations
    total, weights = mask.copy(), np.ones_like(mask)
    for old in earlier:
        change = cv2.dilate(cv2.cvtColor(cv2.absdiff(glimpse, old.glimpse), cv2.COLOR_RGB2GRAY), np.ones((3, 3), "u1"))
        stillness = np.clip((_MOTION - change.astype(np.float32)) / (_MOTION - _NOISE), 0, 1)
        weight = cv2.resize(stillness, mask.shape[::-1])
        total += weight * (old.mask if old.mask.shape == mask.shape else mask)
        weights += weight
    average: Array = total / weights
    return average


def without_strays(mask: Array) -> Array:
    """The model is sure of nearly all of a person, and of little of a chair."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((mask > 0.5).view(np.uint8))
    area = stats[:, cv2.CC_STAT_AREA].clip(1)
    sure = np.bincount(labels[mask > 0.9], minlength=count) / area
    kept = np.interp(sure, (_DOUBTFUL, _CONVINCING), (0, 1)) * np.interp(area / mask.size, (_SPECK / 2, _SPECK), (0, 1))
    cleared: Array = mask * cv2.dilate(kept.astype(np.float32).take(labels), np.ones((7, 7), np.uint8))
    return cleared
