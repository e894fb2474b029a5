"""Measuring noise at several scales, in small tiles all over the picture."""

import functools
import math
from statistics import NormalDist

import cv2
import numpy as np

from ..gl.arrays import Array
from ..gl.planes import Pixels, size_of
from ..media.scaling import rgb_of
from . import quantiles

SCALES = 4
_SIDE, _TILES = 16, 120
_CLEAN = 1 / 255
_GRAIN, _FEWEST = 1.5, 8  # levels; and tiles
_TO_YCC = np.array([[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]], np.float32)


@functools.lru_cache(maxsize=4)
def _corners(width: int, height: int) -> Array:
    """Of the tiles, by row and column."""
    spacing = max(math.sqrt(width * height / _TILES), _SIDE / 2)
    xs, ys = (np.linspace(0, n - _SIDE, max(round(n / spacing), 1)).astype(int) // 8 * 8 for n in (width, height))
    return np.stack(np.meshgrid(xs, ys), axis=2)


def _tiles(picture: Pixels, corners: Array) -> Array:
    """Of RGB, by tile, channel, row and column."""
    x, y = corners.reshape(-1, 2).clip(0, np.subtract(size_of(picture), _SIDE)).T
    rows, columns = y[:, None, None] + np.arange(_SIDE)[:, None], x[:, None, None] + np.arange(_SIDE)
    return np.ascontiguousarray(rgb_of(picture, rows, columns).transpose(0, 3, 1, 2))


def _telling(tiles: Array) -> Array:
    """Bars and clipped parts have less noise than the picture. If they are all that there is, they must do."""
    samples = tiles.reshape(len(tiles), -1)
    clipped = np.count_nonzero((samples == 0) | (samples == 255), axis=1) / samples.shape[1]
    is_bar = (np.ptp(samples, axis=1) == 0) & (samples[:, 0] < 20)
    if is_bar.all():
        return np.ones(len(tiles), bool)
    telling: Array = ~is_bar & (clipped <= max(float(quantiles.quantile(clipped[~is_bar], 0.25)), 0.02))
    return telling


def _sigmas(tiles: Array, quantile: float) -> Array:
    """For each scale, and for Y, Cb and Cr: the sigma of the white noise that would have as much there.

    It is judged by that quantile of the tiles. The rest may hold detail, or motion that was not followed.
    """
    level: Array = (_TO_YCC @ tiles.reshape(len(tiles), 3, -1).astype(np.float32)).reshape(tiles.shape)
    sigmas = []
    for scale in range(SCALES):
        power = np.einsum("tcyx,tcyx->tc", level, level, dtype=float) / level[0, 0].size
        level = (level[..., ::2, ::2] + level[..., ::2, 1::2] + level[..., 1::2, ::2] + level[..., 1::2, 1::2]) / 4
        variances = (
            np.maximum(power - np.einsum("tcyx,tcyx->tc", level, level, dtype=float) / level[0, 0].size, 0) / 0.75
        )
        spread = 2 / (9 * 3 * level[0, 0].size)
        expected = (1 - spread + NormalDist().inv_cdf(quantile) * math.sqrt(spread)) ** 3  # chi-squared, nearly
        sigmas.append(np.sqrt(quantiles.quantile(variances, quantile) / expected) * 2**scale)
    return np.asarray(np.divide(sigmas, 255))


def _of_the_footage(tiles: Array, is_telling: Array, picture: Pixels, quantile: float) -> Array:
    """Blurred sides, or a slide beside the camera, have no noise at all. Then only the camera's part has a say."""
    sigmas = _sigmas(tiles[is_telling], quantile)
    if sigmas[0, 0] > _CLEAN:
        return sigmas
    is_camera = _noisy_rectangle(tiles, rows=len(_corners(*size_of(picture)))) & is_telling
    if is_camera.sum() >= _FEWEST and (camera := _sigmas(tiles[is_camera], quantile))[0, 0] > 3 * sigmas[0, 0] + _CLEAN:
        return camera
    return sigmas


def _noisy_rectangle(tiles: Array, rows: int) -> Array:
    """Which tiles lie in the largest block of them in which every quarter of every tile has grain."""
    green = tiles[:, 1].astype(np.float32)
    grain = np.abs(green[:, ::2, ::2] + green[:, 1::2, 1::2] - green[:, ::2, 1::2] - green[:, 1::2, ::2])
    quietest = grain.reshape(len(tiles), 2, _SIDE // 4, 2, _SIDE // 4).mean(axis=(2, 4)).min(axis=(1, 2))
    is_noisy = (quietest > _GRAIN).view(np.uint8).reshape(rows, -1)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(is_noisy, connectivity=4)
    if len(stats) < 2:
        return np.zeros(len(tiles), bool)
    largest = 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
    *_, width, height, area = stats[largest]
    is_block: Array = (labels.ravel() == largest) & (
        area >= 0.85 * width * height
    )  # a thing that moves is no rectangle
    return is_block


def _plausible(sigmas: Array, growth: tuple[float, float, float]) -> Array:
    """What grows more than this from one scale to the next is the picture. Colour is often stored at half size."""
    sigmas[1] = np.minimum(sigmas[1], growth[0] * np.maximum(sigmas[0], sigmas[0, 0] * np.array([1, 1.5, 1.5])))
    for scale in range(2, SCALES):
        sigmas[scale] = np.minimum(sigmas[scale], sigmas[scale - 1] * growth[scale - 1])
    return sigmas


def within_picture(picture: Pixels) -> Array:
    if min(size_of(picture)) < _SIDE:
        return np.zeros((SCALES, 3))
    tiles = _tiles(picture, _corners(*size_of(picture)))
    return _plausible(_of_the_footage(tiles, _telling(tiles), picture, 0.1), (1.15, 1.0, 1.0))


def between_frames(picture: Pixels, other: Pixels, motion: Array) -> Array:
    """From what differs along the motion, which is a `Motion` texture. Detail cancels, and coarse noise does not."""
    width, height = size_of(picture)
    if min(width, height) < _SIDE:
        return np.zeros((SCALES, 3))
    corners = _corners(width, height).reshape(-1, 2)
    x, y = ((corners + _SIDE / 2) / (width, height) * motion.shape[1::-1]).astype(int).T
    tiles, moved = _tiles(picture, corners), np.round(motion[y, x, :2] * (-width, height)).astype(int)
    differences = tiles.astype(np.int16) - _tiles(other, corners + moved)
    return _plausible(_of_the_footage(differences, _telling(tiles), picture, 0.25) / math.sqrt(2), (2.5, 1.5, 1.1))
