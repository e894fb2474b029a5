"""What postfx refuses outright. docs/files.md states the same numbers."""

from .errors import FrameError

FRAME_SIDE = 16_384
FRAME_PIXELS = 1 << 27
PASSES = 256
WINDOW_FRAMES = 300
CHAIN_DEPTH = 16
SHADER_BYTES = 1 << 20  # with its includes
HOOK_FILE_BYTES = 8 << 20  # mpv's hold whole networks, each pass held to SHADER_BYTES; also slang with its includes
INCLUDE_DEPTH = 16
CHAIN_FILE_BYTES = 1 << 20
SUBTITLE_BYTES = 20 << 20
MODEL_BYTES = 1 << 30
STORE_BYTES = 1 << 30  # of what is derived from frames, at each place in a chain
HANDOFF_BYTES = 64 << 20  # of the results that a split render works out first


def check_frame_size(width: int, height: int, what: str) -> None:
    if max(width, height) > FRAME_SIDE or width * height > FRAME_PIXELS:
        raise FrameError(
            f"{what} is {width}x{height}; the limit is {FRAME_SIDE} pixels a side and {FRAME_PIXELS // 10**6} "
            "megapixels. Scale it down first."
        )


def free_memory() -> int:
    """In bytes."""
    import psutil  # few runs come here

    return int(psutil.virtual_memory().available)
