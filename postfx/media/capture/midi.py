"""MIDI controllers, through RtMidi."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ...errors import MediaError
from ...system.extras import advice

_CONTROL_CHANGE = 0xB0


class MidiInputs:
    def __init__(self, name: str, turned: Callable[[int, float], None]) -> None:
        """Opens each port with `name` in its own. `turned` gets a controller's number, and its place from 0 to 1."""
        try:
            import rtmidi
        except ImportError:
            raise MediaError(f"MIDI uses python-rtmidi. {advice('midi')}") from None
        self._turned = turned
        self._inputs: list[Any] = []
        known = []
        for api in rtmidi.get_compiled_api():
            with suppress(rtmidi.RtMidiError, SystemError):  # a machine may have ALSA's sequencer, JACK or neither
                for number, port in enumerate(rtmidi.MidiIn(api, "postfx").get_ports()):
                    known.append(port)
                    if name.casefold() in port.casefold():
                        self._inputs.append(rtmidi.MidiIn(api, "postfx").open_port(number))
                        self._inputs[-1].set_callback(self._received)
                        logging.getLogger("postfx").info(f"Listening to the MIDI port '{port}'")
            if self._inputs:
                return
        if not known:
            raise MediaError("No MIDI device is connected. Plug it in before starting postfx.")
        raise MediaError(f"No MIDI port with '{name}' in its name could be opened. There is {', '.join(known)}.")

    def _received(self, event: tuple[list[int], float], _: Any) -> None:
        message = event[0]
        if len(message) == 3 and message[0] & 0xF0 == _CONTROL_CHANGE and max(message[1:]) <= 127:
            self._turned(message[1], message[2] / 127)

    def close(self) -> None:
        for each in self._inputs:
            each.close_port()
