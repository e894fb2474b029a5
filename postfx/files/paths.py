"""A path that a user gave."""

import os
from pathlib import Path
from typing import Any

from ..errors import ParameterError
from .addresses import address_in, refusal
from .confinement import check_file
from .pattern import files_in, files_named


def existing(value: Any, may_be_many: bool = False) -> Path:
    """It is made absolute, so that it still names the file after a change of folder or in another process."""
    path = Path(os.path.abspath(os.path.expanduser(value)))
    if (address := address_in(os.fspath(value))) and not os.path.isfile(path):
        raise ParameterError(refusal(address))
    check_file(path)
    if may_be_many and not os.path.isfile(path) and (files := files_named(path)):
        for each in files:
            check_file(each)
    elif not os.path.isfile(path):
        raise ParameterError(f"there is no file {path}.")
    return path


def picture_or_folder(value: Any) -> Path:
    if not (path := Path(os.path.abspath(os.path.expanduser(value)))).is_dir():
        return existing(value)
    check_file(path)
    if not [existing(file) for file in files_in(path)]:
        raise ParameterError(f"the folder {path} holds no picture.")
    return path
