"""The threads of NumPy and OpenCV. Idle ones spin, on cores that the driver and the encoder need."""

import os

_OPENCV = "OPENCV_FOR_THREADS_NUM"
_is_chosen_by_user = _OPENCV in os.environ


def limit() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault(_OPENCV, "1")


def free_opencv() -> None:
    """For work that is not done on several frames side by side. Call it before OpenCV is loaded."""
    if not _is_chosen_by_user:
        os.environ.pop(_OPENCV, None)
