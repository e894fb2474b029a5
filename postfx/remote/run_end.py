"""The run, as its listening process sees it."""

import asyncio
import itertools
from typing import IO, Any

from ..errors import PostFXError
from .protocol import Message, send

_MAY_PREPARE = ("look", "add", "set", "upload", "undo", "redo", "tap", "draw")


class RunEnd:
    def __init__(self, pipe: IO[bytes]) -> None:
        self.state: dict[str, Any] = {}
        self._pipe, self._numbers = pipe, itertools.count()
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._slow: set[int] = set()
        self._next_state: asyncio.Future[None] = asyncio.Future()
        self._next_frame: asyncio.Future[bytes] | None = None

    def take(self, message: Message) -> None:
        match message:
            case ("state", state):
                self.state, waited, self._next_state = state, self._next_state, asyncio.Future()
                waited.set_result(None)
            case ("answer", number, result, error) if not (answer := self._answers.pop(number)).done():
                if error is None:
                    answer.set_result(result)
                else:
                    answer.set_exception(PostFXError(error))
            case ("frame", _, False) if self.state.get("hidden"):  # it was on its way
                send(self._pipe, ("frame wanted",))
            case ("frame", data, _) if self._next_frame:
                waited_frame, self._next_frame = self._next_frame, None
                waited_frame.set_result(data)

    async def ask(self, kind: str, *details: Any) -> Any:
        number = next(self._numbers)
        answer = self._answers[number] = asyncio.Future()
        if kind == "command" and details[0] in _MAY_PREPARE:
            self._slow = {*self._slow & self._answers.keys(), number}
        send(self._pipe, (kind, number, *details))
        return await answer

    @property
    def is_preparing(self) -> bool:
        """Whether it has yet to answer a command that may need a shader or a model."""
        return not self._slow.isdisjoint(self._answers)

    async def changed(self) -> None:
        await asyncio.shield(self._next_state)

    async def current(self) -> dict[str, Any]:
        if not self.state:
            await self.changed()
        return self.state

    async def next_frame(self) -> bytes:
        """A JPEG. The run makes one only when someone is waiting, and one serves them all."""
        if self._next_frame is None:
            self._next_frame = asyncio.Future()
            send(self._pipe, ("frame wanted",))
        return await asyncio.shield(self._next_frame)
