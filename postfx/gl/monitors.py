"""The monitors, for full screen. Ask on the main thread."""

from typing import Any, NamedTuple

from ..errors import DriverError, ParameterError
from .drivers import start_glfw


class Monitor(NamedTuple):
    name: str
    left: int
    top: int
    width: int
    height: int
    refresh_rate: int
    handle: Any

    def overlap(self, left: int, top: int, width: int, height: int) -> int:
        across = min(left + width, self.left + self.width) - max(left, self.left)
        down = min(top + height, self.top + self.height) - max(top, self.top)
        return max(across, 0) * max(down, 0)


def monitors() -> list[Monitor]:
    """The primary one first."""
    glfw, found = start_glfw(), []
    for handle in glfw.get_monitors():
        mode, name = glfw.get_video_mode(handle), glfw.get_monitor_name(handle).decode(errors="replace")
        (left, top), (width, height) = glfw.get_monitor_pos(handle), mode.size
        found.append(Monitor(name, left, top, width, height, mode.refresh_rate, handle))
    if not found:
        raise DriverError("No monitor is connected.")
    return found


def monitor_number(choice: int | str) -> int:
    """From its number, or a part of its name."""
    found, text = monitors(), str(choice).strip().casefold()
    if text.isdecimal():
        matching = [number for number in range(len(found)) if str(number) == text]
    else:
        matching = [number for number, each in enumerate(found) if text in each.name.casefold()]
    if len(matching) != 1:
        problem = f"Several monitors have '{choice}' in their names" if matching else f"There is no monitor '{choice}'"
        raise ParameterError(f"{problem}. There is {listed(found)}.")
    return matching[0]


def listed(found: list[Monitor]) -> str:
    return ", ".join(f"{number} ({each.name}, {each.width}x{each.height})" for number, each in enumerate(found))
