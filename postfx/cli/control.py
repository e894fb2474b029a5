"""`postfx control`. It imports nothing heavy, so that a hotkey answers at once."""

import json
from argparse import Namespace
from typing import Any

from ..errors import ParameterError, suggestion
from ..remote import runs

_USAGES = {
    "look": "NAME",
    "set": "PASS.PARAMETER=VALUE ...",
    "add": "NAME",
    "remove": "PASS",
    "record": "on|off",
    **dict.fromkeys(("hide", "show", "pause", "play", "snapshot", "undo", "redo", "status", "quit"), ""),
}
_SWITCHES = {"hide": ("hide", True), "show": ("hide", False), "pause": ("pause", True), "play": ("pause", False)}


def _requests(verb: str, words: list[str]) -> list[tuple[Any, ...]]:
    if verb not in _USAGES:
        raise ParameterError(f"There is no command '{verb}'. {suggestion(verb, _USAGES)}")
    if verb == "set" and words and all("=" in word for word in words):
        return [("set", *word.split("=", 1)) for word in words]
    if verb == "record" and words in (["on"], ["off"]):
        return [("record", words == ["on"])]
    if verb in ("set", "record") or len(words) != bool(_USAGES[verb]):
        raise ParameterError(f"Write `{f'postfx control {verb} {_USAGES[verb]}'.strip()}`.")
    return [_SWITCHES.get(verb, (verb, *words))]


def run_control(options: Namespace) -> int:
    requests, run = _requests(options.verb.lower(), options.words), runs.chosen(options.run)
    for request in requests:
        if (result := run.ask(*request)) is not None:
            print(json.dumps(result, indent=2))
    return 0
