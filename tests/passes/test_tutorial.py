"""Each lesson against NumPy."""

import numpy as np
import pytest
from numpy import cos, pi, sin

from postfx import Chain
from postfx.passes import Plasma, Tutorial
from support import difference, noise, uv

BLUE, RED, YELLOW = (0.216, 0.471, 0.698), (1, 0.329, 0.298), (0.867, 0.910, 0.247)
PINK, GREEN = (0.886, 0.576, 0.898), (0.537, 0.741, 0.408)


def smooth(low, high, x):
    x = np.clip((x - low) / (high - low), 0, 1)
    return x * x * (3 - 2 * x)


def paint(colour, *layers):
    for paint, mask in layers:
        colour = colour + (np.asarray(paint) - colour) * np.asarray(mask, float)[..., None]
    return colour


# Points are complex numbers, so that a rotation is a product.
def disk(p, radius):
    return 1 - smooth(radius - 0.005, radius + 0.005, abs(p))


def box(p, half):
    return np.prod(
        [
            1 - smooth(h - 0.005, h + 0.005, s * x)
            for x, h in ((p.real, half.real), (p.imag, half.imag))
            for s in (1, -1)
        ],
        axis=0,
    )


def grid(p):
    return sum(
        sum(1 - smooth(0, 0.008, abs(x - k / 10)) for k in range(-20, 20)) + 1 - smooth(0.001, 0.015, abs(x))
        for x in (p.real, p.imag)
    )


def waves(r, t):
    return [sin(8 * r.real + t), sin(8 * r.imag + t), sin(8 * (r.real + r.imag) + t), sin(8 * abs(r) + 1.7 * t)]


def plasma(r, t):
    return 0.5 + 0.5 * sin(sum(waves(r, t))[..., None] + (0, pi / 2, pi))


def lesson(step, height, width, t):
    u, v = uv(height, width)
    r = (2 * u - 1) * width / height + 1j * (2 * v - 1)

    def strips(*parts):
        full = [np.broadcast_to(part[..., None] if np.ndim(part) == 2 else part, (height, width, 3)) for part in parts]
        return np.choose((u * len(parts)).astype(int)[..., None], full)

    def in_strip(count):
        return r - (2 * (np.floor(u * count) + 0.5) / count - 1) * width / height

    def axes(x, y, spacing):
        return paint(
            1, (0.5, (x % spacing < 0.008) | (y % spacing < 0.008)), ((0, 0, 1), (abs(x) < 0.006) | (abs(y) < 0.007))
        )

    def mixing():
        colours = (BLUE, RED, YELLOW)
        added, taken = (
            sum(disk(r - centre, 0.4)[..., None] * colour for colour, centre in zip(colours, centres, strict=True))
            for centres in ((0.1 + 0.3j, -0.1, 0.15 - 0.3j), (1.1 + 0.3j, 1.05, 1.35 - 0.25j))
        )
        painted = paint(0.3, *zip(colours, (disk(r - c, 0.4) for c in (-1.1 + 0.3j, -1.3, -1.05 - 0.3j)), strict=True))
        return strips(painted, added, 1 - taken)

    def rotation():
        q = r * np.exp(-0.2j * pi)
        shapes = [
            (c, s)
            for c, s in zip(
                (BLUE, RED) * 2,
                (disk(r - 1, 0.2), disk(q - 1, 0.2), *(box(p + 0.65 - 0.3j, 0.15 + 0.1j) for p in (r, q))),
                strict=True,
            )
        ]
        return paint(1, (BLUE, 0.4 * grid(r)), (RED, grid(q)), *shapes)

    def scaling(q=0.3 * r):
        boxes = [(c, box(p + 0.35 - 0.1j, 0.15 + 0.1j)) for c, p in ((BLUE, r), (RED, q))]
        return paint(1, (BLUE, 0.5 * grid(r)), (RED, grid(q)), (RED, disk(q, 0.1)), (BLUE, disk(r, 0.1)), *boxes)

    def order():
        p, m, d = in_strip(2), np.exp(-0.6j), 0.4 + 0.5j
        frames = list(
            zip((BLUE, RED, YELLOW), np.where(u < 0.5, [p, m * p, m * p - d], [p, p - d, m * (p - d)]), strict=True)
        )
        return paint(1, *((c, 0.3 * grid(q)) for c, q in frames), *((c, box(q, 0.1 + 0.2j)) for c, q in frames))

    def animation():
        p, s = in_strip(5), 2 * t
        g = (s // 1 + smooth(0, 0.5, s % 1)) * pi / 2
        spinning = [
            box((p - 0.2 * cos(5 * t + pi * y) - 1j * y) * np.exp(1j * (3 * t + y)), 0.06 + 0.06j)
            for y in np.arange(-5, 5) / 5
        ]
        return strips(
            paint(0.3, (BLUE, disk(p - 1j * (t % 2 - 1), 0.1))),
            paint(0.4, (BLUE, disk(p - 0.8j * sin(pi * t), 0.15 + 0.05 * sin(8 * t)))),
            paint(
                0.5,
                (
                    paint(np.array(BLUE), (RED, 0.5 + 0.5 * sin(t))),
                    box(p - 0.2 * cos(5 * t) - 0.3j * sin(5 * t), 0.1 + 0.1j),
                ),
            ),
            paint(0.4, *((BLUE, mask) for mask in spinning)),
            paint(0.3, (BLUE, box(p + 0.2 * cos(g) - 0.3j * sin(g), 0.1 + 0.1j + (0.03 - 0.03j) * sin(10 * s)))),
        )

    x, y, w = np.clip((v - 0.45) / 0.1, 0, 1), r.imag, waves(r, t)
    return {
        1: lambda: (1, 1, 0),
        2: lambda: (0, 1, 1),
        3: lambda: (0.6, 0.2, 0.9),
        4: lambda: paint(np.array(PINK), (GREEN, u > 0.5)),
        5: lambda: paint(np.array(PINK), (GREEN, u * width > 50)),
        6: lambda: paint(1, (BLUE, abs(u - 0.545) < 0.005), (RED, abs(u - 0.4) < 0.003), (YELLOW, abs(v - 0.6) < 0.01)),
        7: lambda: paint(1, *((0.5, abs(z - k / 10) < 0.002) for z in (u, v) for k in range(10)), ((0, 0, 1), (u < 0.005) | (v < 0.006))),
        8: lambda: axes(2 * u - 1, 2 * v - 1, 0.1),
        9: lambda: axes(r.real, y, 0.2),
        10: lambda: paint(1, (BLUE, abs(r) < 0.8), (YELLOW, abs(r) < 0.3), (RED, abs(r - 0.9 + 0.4j) < 0.6)),
        11: lambda: paint(0.3, (YELLOW, abs(r - 0.1 - 0.3j) < 0.5), (BLUE, abs(r + 0.8 + 0.6j) < 1.5), (RED, abs(r - 0.8) < 0.15)),
        12: lambda: strips(y > 0.2, y > -0.2, y < 0.5, np.where(y > -0.4, 0.8, 0.3), (y > -0.3) & (y < 0.2)),
        13: lambda: strips(v, v.clip(0.3, 0.6), v.clip(0.6, 0.8), ((cos(10 * pi * v) + 1) / 2).clip(0.2, 0.8)),
        14: lambda: strips(v > 0.5, x, smooth(0, 1, x), smooth(0, 1, x), 6 * x**5 - 15 * x**4 + 10 * x**3),
        15: lambda: strips(0.25, 0.2 + v / 2, 0.2 + v / 2, *(paint(np.array(BLUE), (RED, m)) for m in (v, smooth(0.5, 0.6, v)))),
        16: mixing, 17: rotation, 18: scaling, 19: order, 20: animation,
        21: lambda: strips(*(0.5 + 0.5 * each for each in (*w, sum(w), sin(2 * sum(w)))), *[plasma(r, t)] * 4),
    }[step]()  # fmt: skip


@pytest.mark.parametrize("size", [(360, 640), (640, 360)], ids=["wide", "portrait"])
@pytest.mark.parametrize("step", range(1, 22))
def test_the_lesson_draws_what_it_teaches(step, size):
    result = Chain(Tutorial(step=step))(noise(*size), 3.1)
    assert difference(result, 255 * np.clip(lesson(step, *size, 3.1), 0, 1)) <= 1


@pytest.mark.parametrize("t", [0, 2.7, 86_400.1])
def test_plasma_is_its_formula(t):
    u, v = uv(90, 160)
    assert (
        difference(Chain(Plasma())(noise(90, 160), t), 255 * plasma((2 * u - 1) * 16 / 9 + 1j * (2 * v - 1), t)) <= 0.6
    )
