import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

import postfx
from support import ROOT, times


def call(*command, **settings):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **settings).stdout


@pytest.fixture
def clone(tmp_path):
    """A repository of the files as they are now, committed or not."""
    folder = tmp_path / "clone"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "*.egg-info", "__pycache__", "build", "*.mp4"))
    for arguments in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "all"],
    ):
        call("git", *arguments, cwd=folder)
    return folder


def run_demo_from(requirement):
    """The new environment borrows our dependencies, but not our editable postfx."""
    call(sys.executable, "-m", "venv", "--without-pip", "env")
    call(sys.executable, "-m", "pip", "--python", "env", "install", "--no-deps", requirement)
    (next(Path("env").glob("lib/*/site-packages")) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert call("env/bin/python", "-c", "import postfx.passes as p; print(p.__file__)").startswith(
        str(Path("env").absolute())
    )
    call("env/bin/postfx", "demo", "--size", "160x90", "--fps", "2")
    assert len(times("demo.mp4")) == 18


@pytest.mark.slow
def test_a_wheel_holds_every_file_and_runs_the_demo(clone):
    call(sys.executable, "-m", "build", "--outdir", "dist", clone)
    (wheel,) = Path("dist").glob("*.whl")
    files = {path.relative_to(clone).as_posix() for top in ("postfx", "passes") for path in (clone / top).rglob("*.*")}
    assert {name.replace("passes/", "postfx/passes/") for name in files} <= set(zipfile.ZipFile(wheel).namelist())
    assert "postfx/py.typed" in files
    run_demo_from(wheel)


@pytest.mark.slow
def test_a_git_url_installs_and_runs_the_demo(clone):
    run_demo_from(f"git+{clone.as_uri()}")


def test_every_exported_name_exists():
    assert all(getattr(postfx, name) is not None for name in postfx.__all__)
