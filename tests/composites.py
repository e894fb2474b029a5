"""A person in front of a screen, with a matte that is known: loose hairs, and an arm that moves."""

import itertools
import subprocess

import cv2
import numpy as np

from portraits import picture

SCREENS = {"bright": (30, 200, 70), "dull": (79, 154, 90), "blue": (40, 70, 180)}
_OUTLINE = [
    (225, 15), (275, 30), (297, 75), (290, 115), (270, 135), (255, 185), (305, 245), (345, 290), (360, 350), (350, 512),
    (30, 512), (22, 350), (50, 260), (115, 215), (150, 180), (185, 150), (155, 100), (160, 50), (185, 22),
]  # fmt: skip


def _subject(seed):
    """Its colours, and its matte."""
    random, colours = np.random.default_rng(seed), picture("astronaut.png").astype(np.float32)
    body = cv2.fillPoly(np.zeros((2048, 2048), np.uint8), [4 * np.array(_OUTLINE)], 255)
    hair, arm = np.zeros_like(body), np.zeros_like(body)
    for angle in random.uniform(-3.5, 0.35, 160):
        reach = np.linspace(230, random.uniform(290, 400), 8)
        bent = angle + random.normal(0, 0.25) * np.linspace(0, 1, 8) ** 2
        strand = np.column_stack([900 + reach * np.cos(bent), 400 + reach * np.sin(bent)])
        cv2.polylines(hair, [strand.astype(int)], False, 255, int(random.integers(2, 6)))
    cv2.line(arm, (1350, 1500), (1800, 900), 255, 150)
    body, hair, arm = (cv2.resize(each, (512, 512), interpolation=cv2.INTER_AREA) / 255 for each in (body, hair, arm))
    light, matte = np.zeros((512, 512, 3)), np.zeros((512, 512))
    for share, colour in ((cv2.blur(arm, (25, 1)), (215, 160, 130)), (hair, (105, 80, 50)), (body, colours)):
        light, matte = light + share[..., None] * (colour - light), matte + share * (1 - matte)
    return light, matte


def composite(screen, seed=0):
    """The picture, the subject's light alone, and the matte. The screen is lit unevenly, and has a shadow on it."""
    light, matte = _subject(seed)
    y, x = np.mgrid[:512, :512] / 512
    shadow = cv2.GaussianBlur(np.roll(matte, (20, 45), (0, 1)), (0, 0), 14)
    lit = np.multiply(SCREENS[screen], ((1.15 - 0.3 * x - 0.1 * y) * (1 - 0.3 * shadow))[..., None])
    grain = np.random.default_rng(seed).normal(0, 2, light.shape)
    return np.uint8((light + (1 - matte[..., None]) * lit + grain).clip(0, 255)), light, matte


def best_of_ffmpeg(frame, matte):
    """The least mean error of `chromakey`'s alpha, over a grid of its settings, with the screen's median as its key."""
    key = "0x" + bytes(np.median(frame[matte == 0], axis=0).astype(np.uint8)).hex()
    settings = list(itertools.product(np.arange(0.01, 0.14, 0.015), (0.005, 0.02, 0.04, 0.06, 0.09, 0.13, 0.18)))
    keyed = "".join(f"[i{n}]chromakey={key}:{a}:{b},alphaextract[o{n}];" for n, (a, b) in enumerate(settings))
    inputs, outputs = ("".join(f"[{side}{n}]" for n in range(len(settings))) for side in "io")
    graph = f"scale=out_range=full,format=yuva444p,split={len(settings)}{inputs};{keyed}{outputs}vstack={len(settings)}"
    raw = ["-f", "rawvideo", "-pix_fmt"]
    command = ["ffmpeg", "-v", "error", *raw, "rgb24", "-s", "512x512", "-i", "-", "-filter_complex", graph]
    alphas = np.frombuffer(subprocess.check_output([*command, *raw, "gray", "-"], input=frame.tobytes()), np.uint8)
    return np.abs(alphas.reshape(-1, 512, 512) / 255 - matte).mean(axis=(1, 2)).min()
