"""Curves from 0..1 to 0..1, the same as those of `<postfx/easing.glsl>`."""

import math

__all__ = ["act", "linear", "loop", "power_in", "power_out", "sine", "smoothstep"]


def loop(t: float, period: float) -> float:
    """Seconds into the current turn of a loop."""
    return t % period


def act(t: float, start: float, duration: float) -> float:
    """Progress through one act: 0 before it and 1 after."""
    return linear((t - start) / duration)


def linear(x: float) -> float:
    return min(max(x, 0.0), 1.0)


def power_in(x: float, power: float = 2.0) -> float:
    return math.pow(linear(x), power)


def power_out(x: float, power: float = 2.0) -> float:
    return 1.0 - power_in(1.0 - x, power)


def smoothstep(x: float) -> float:
    x = linear(x)
    return x * x * (3.0 - 2.0 * x)


def sine(x: float) -> float:
    return 0.5 - 0.5 * math.cos(math.pi * linear(x))
