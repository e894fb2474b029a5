"""What a run and its listening process say to each other, through pipes. docs/control.md states the same limits."""

import pickle
from typing import IO, Any

Message = tuple[Any, ...]

LIGHT_COMMANDS = frozenset({"set", "look", "hide", "pause", "seek", "quit", "learn", "drag"})
COMMANDS = LIGHT_COMMANDS | {
    *("add", "remove", "move", "reset", "undo", "redo", "upload", "clear", "tap", "draw"),
    *("record", "snapshot", "offers", "download", "render_command"),
}
"""The methods of `Commands` that a client may call."""

THUMBNAIL_SIDE = 320  # pixels
MOST_CONNECTIONS, MOST_VIEWERS = 64, 24
MOST_BYTES = 2 << 20  # of a request
UPLOAD_BYTES, UPLOADS_BYTES, MOST_UPLOADS = 256 << 20, 1 << 30, 200  # for one; and for all of a run's
REQUESTS_A_SECOND, HEAVY_COMMANDS_A_SECOND = 200, 10
PATIENCE = 5.0  # seconds for a client to give the key, or to take a frame


def send(pipe: IO[bytes], message: Message) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Message:
    message: Message = pickle.load(pipe)
    return message
