import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from support import ROOT, pictures, wait_for

SAMPLES = ROOT / "samples"
WINDOWED = ("webcam", "opencv", "scene")


def each(pattern, wanted=lambda path: True):
    return pytest.mark.parametrize("path", sorted(filter(wanted, SAMPLES.glob(pattern))), ids=lambda path: path.name)


@each("*.py", lambda path: not path.name.startswith(WINDOWED))
@pytest.mark.slow
def test_a_program_writes_a_picture(path, plain):
    subprocess.run([sys.executable, path, plain], check=True)
    (output,) = Path().iterdir()
    assert pictures(output).std() > 20


@each("*.py", lambda path: path.name.startswith(WINDOWED))
def test_a_program_shows_a_picture_until_q(path, plain, display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display.env["DISPLAY"])
    process = subprocess.Popen([sys.executable, path, plain])
    try:
        display.xdotool("mousemove", 60, 60)
        wait_for(lambda: np.ptp(display.screen.astype(int), axis=2).max() > 100)  # something in colour
        wait_for(lambda: display.xdotool("key", "q") or process.poll() is not None)
        assert process.returncode == 0
    finally:
        process.kill()
