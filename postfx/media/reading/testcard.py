"""A moving picture with something for every effect to work on: sky, lights, skin, edges, flat colours and text."""

import math

import cv2
import numpy as np

from ...gl.arrays import Array

_BARS = [(235, 235, 235), (235, 215, 40), (40, 205, 215), (40, 190, 70), (215, 50, 190), (220, 45, 45), (40, 70, 220)]
_SKY = {0.0: (16, 20, 62), 0.3: (74, 46, 112), 0.52: (206, 92, 104), 0.66: (252, 176, 96)}
_HORIZON, _SHORE = 0.66, 0.88
_SUBPIXEL = 4  # bits, for OpenCV's drawing


class TestCard:
    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        y = (np.arange(height) + 0.5) / height
        sky = np.stack([np.interp(y, list(_SKY), channel) for channel in zip(*_SKY.values(), strict=True)], axis=1)
        self._scene = np.repeat(sky[:, None], width, axis=1).round().astype(np.uint8)
        self._paint_land()
        self._paint_water()
        self._paint_bars()

    def _point(self, u: float, v: float) -> tuple[int, int]:
        return round(u * self._width * 2**_SUBPIXEL), round(v * self._height * 2**_SUBPIXEL)

    def _disk(self, picture: Array, u: float, v: float, radius: float, color: tuple[int, ...]) -> None:
        cv2.circle(picture, self._point(u, v), self._point(0, radius)[1], color, -1, cv2.LINE_AA, _SUBPIXEL)

    def _box(self, left: float, top: float, right: float, bottom: float, color: tuple[int, ...]) -> None:
        rows = slice(round(top * self._height), round(bottom * self._height))
        self._scene[rows, round(left * self._width) : round(right * self._width)] = color

    def _paint_land(self) -> None:
        random = np.random.default_rng(7)
        for u, v, size in random.random((70, 3)):
            self._disk(self._scene, u, 0.36 * v * v, 0.0006 + 0.0016 * size**3, (235, 235, 255))
        self._disk(self._scene, 0.68, 0.47, 0.085, (255, 244, 210))
        u = np.linspace(0, 1, 200)
        for top, phase, color in ((0.55, 1.0, (132, 66, 104)), (0.61, 4.0, (70, 42, 84))):
            ridge = top + np.sum([0.04 / k * np.sin(k * (7 * u + phase * k)) for k in (1, 2, 3, 5, 9)], axis=0)
            outline = [self._point(0, 1), *map(self._point, u, ridge), self._point(1, 1)]
            cv2.fillPoly(self._scene, [np.array(outline, np.int32)], color, cv2.LINE_AA, _SUBPIXEL)
        for left in np.arange(0.03, 0.42, 0.043):
            top = _HORIZON - 0.08 - 0.2 * random.random()
            self._box(left, top, left + 0.038, _HORIZON, (24, 20, 44))
            for x in left + np.array([0.005, 0.016, 0.027]):
                for y in np.arange(top + 0.014, _HORIZON - 0.02, 0.026):
                    lit = [(255, 222, 140), (150, 232, 255), (44, 40, 70), (44, 40, 70)][random.integers(4)]
                    self._box(x, y, x + 0.006, y + 0.013, lit)

    def _paint_water(self) -> None:
        horizon = round(_HORIZON * self._height)
        for row in range(horizon, self._height):
            depth = (row - horizon) / self._height
            mirrored = self._scene[max(horizon - 1 - round(1.25 * (row - horizon)), 0)]
            ripple = round(self._width * 0.035 * depth * math.sin(16 * math.log(depth + 0.02) ** 2))
            self._scene[row] = np.roll(mirrored, ripple, axis=0) * np.array([0.55, 0.6, 0.72]) + (4, 10, 22)

    def _paint_bars(self) -> None:
        swatches = [*_BARS, (224, 172, 138), (141, 92, 64)]
        for index, color in enumerate(swatches):
            self._box(index / len(swatches), _SHORE, (index + 1) / len(swatches), 0.95, color)
        self._scene[round(0.95 * self._height) :] = np.linspace(0, 255, self._width)[:, None]

    def __call__(self, time: float) -> Array:
        picture = self._scene.copy()
        for index, color in enumerate([(255, 70, 90), (70, 235, 130), (80, 160, 255)]):
            angle = math.tau * (time / 5 + index / 3)
            self._disk(picture, 0.68 + 0.16 * math.cos(angle), 0.27 + 0.1 * math.sin(angle), 0.032, color)
        for text, v, size in (("postfx", 0.17, 3.6), (f"{int(time // 60):02d}:{time % 60:05.2f}", 0.26, 1.4)):
            scale = size * min(self._height, self._width) / 900
            corner = round(0.05 * self._width), round(v * self._height)
            cv2.putText(picture, text, corner, cv2.FONT_HERSHEY_SIMPLEX, scale, (255,) * 3, 1 + int(scale), cv2.LINE_AA)
        return picture
