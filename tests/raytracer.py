"""A small scene, traced with a real aperture and real occlusion: three balls and a wall on a tiled floor."""

import functools

import numpy as np

WIDTH, HEIGHT, VIEW = 256, 144, 2 * np.tan(np.radians(22.5))
BALLS = [((-0.8, -0.55, 3.0), 0.45), ((0.15, -0.45, 4.6), 0.55), ((1.9, -0.3, 7.0), 0.7)]
FLOOR, WALL = -1.0, 9.0
PAINTS = np.array([(0.8, 0.15, 0.1), (0.1, 0.6, 0.2), (0.9, 0.7, 0.1), (0.6, 0.6, 0.6), (0.3, 0.4, 0.8)])


def rays(within=(0.5, 0.5)):
    x, y = np.meshgrid(np.arange(WIDTH) + within[0] - WIDTH / 2, HEIGHT / 2 - np.arange(HEIGHT) - within[1])
    return np.dstack([x * VIEW / HEIGHT, y * VIEW / HEIGHT, np.ones_like(x)])


def hits(origins, directions):
    """How far along each ray the nearest thing is, and which that is."""
    found = []
    with np.errstate(all="ignore"):
        for centre, radius in BALLS:
            offset, square = origins - np.array(centre), np.square(directions).sum(-1)
            along = (offset * directions).sum(-1)
            found.append((-along - np.sqrt(along**2 - square * (np.square(offset).sum(-1) - radius**2))) / square)
        found += [(FLOOR - origins[..., 1]) / directions[..., 1], (WALL - origins[..., 2]) / directions[..., 2]]
        found = np.where(np.array(found) > 1e-4, found, np.inf)
    return found.min(axis=0), found.argmin(axis=0)


def light(origins, directions):
    reach, thing = hits(origins, directions)
    squares = np.floor((origins + reach[..., None] * directions) * np.where(thing < 3, 5, 1.5)[..., None] + 0.25)
    return PAINTS[thing] * (0.25 + 0.75 * (squares.sum(-1) % 2))[..., None]


def encoded(linear):
    return np.float32(np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear))


@functools.cache
def pinhole():
    """The picture and its depth."""
    return through_a_lens(1, 0, count=24), np.float32(hits(np.zeros(3), rays())[0])


def through_a_lens(focus, radius, count=96):
    """`radius` is the blur's at infinity, in frame heights."""
    total = 0
    for n in range(count):
        origin = radius * VIEW * focus * np.sqrt((n + 0.5) / count) * np.array([np.cos(2.4 * n), np.sin(2.4 * n), 0])
        total += light(origin, rays((n * 0.7549 % 1, n * 0.5698 % 1)) - origin / focus)
    return encoded(total / count)


def occlusion(reach, count=96):
    """The share of the light from all around that something within `reach` keeps off."""
    depth, thing = hits(np.zeros(3), rays())
    places = rays() * depth[..., None]
    normals = np.where((thing == 3)[..., None], (0.0, 1, 0), (0.0, 0, -1))
    for number, (centre, radius) in enumerate(BALLS):
        normals[thing == number] = (places[thing == number] - centre) / radius
    rng, total = np.random.default_rng(0), 0
    for _ in range(count):
        scatter = rng.normal(size=places.shape)
        directions = normals + 0.999 * scatter / np.linalg.norm(scatter, axis=-1, keepdims=True)
        total += hits(places, directions / np.linalg.norm(directions, axis=-1, keepdims=True))[0] < reach
    return total / count
