"""Sources and sinks of frames. The only importer of PyAV."""

from ..errors import DriverError

# Before any module here imports av. On Linux both wheels carry XCB libraries of the same names, and if PyAV's load
# first, the user's next cv2.imshow hangs for ever.
try:
    import cv2  # noqa: F401
except ImportError as error:
    raise DriverError(
        f"OpenCV did not load ({error}). On Debian or Ubuntu run `sudo apt install libgl1 libegl1 libglib2.0-0`."
    ) from error
