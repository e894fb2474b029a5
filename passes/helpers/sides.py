"""Rounding a side that follows from the other and a shape."""


def side(exact: float) -> int:
    """As it is if it is whole, and otherwise the nearest even number, which video codecs take unchanged."""
    whole = round(exact)
    return max(whole if abs(exact - whole) < 1e-6 else 2 * round(exact / 2), 1)


def largest_of_shape(width: int, height: int, aspect: float | None) -> tuple[int, int]:
    """That fits in that size."""
    if not aspect:
        return width, height
    if aspect < width / height:
        return min(side(height * aspect), width), height
    return width, min(side(width / aspect), height)
