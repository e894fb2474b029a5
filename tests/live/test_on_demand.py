"""What can be tried of --on-demand with no driver. `make test-cameras` has the rest."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

from postfx.live.sources.feed import Feed
from postfx.media.capture.readers import Readers
from postfx.media.source import Framing
from support import run, wait_for


def test_a_program_that_keeps_a_device_open_reads_it_and_one_that_only_looks_does_not():
    Path("device").touch()
    with closing(Readers("device")) as readers, Path("device").open():
        subprocess.run(["cat", "device"], check=True)
        assert not any(readers.is_read(0.1) for _ in range(8))
        code = "file = open('device'); input()"
        with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as reader:
            wait_for(lambda: readers.is_read(0.1))
            reader.communicate(b"\n")
        wait_for(lambda: not readers.is_read(0.1))


def test_a_source_that_is_not_wanted_gives_one_black_frame_and_nothing_carries_across():
    with closing(Feed("testcard", Framing((64, 36)), None, is_wanted=False)) as feed:
        blank = wait_for(lambda: feed.take(0.1))
        assert not blank.picture.drawable.any()
        assert feed.take(0.3) is None
        feed.is_wanted = True
        real = wait_for(lambda: feed.take(0.1))
        assert real.picture.drawable.any()
        feed.is_wanted = False
        again = wait_for(lambda: (each := feed.take(0.1)) and not each.picture.drawable.any() and each)
        assert feed.take(0.3) is None
    assert blank.seeks < real.seeks < again.seeks


def test_it_says_what_it_does_not_go_with():
    assert "Add --virtual-camera" in run("live testcard --on-demand", status=2)
    assert "no recording" in run("live testcard --on-demand --virtual-camera --record a.mp4", status=2)
