"""Getting the models, from a store on loopback."""

import functools
import os
import pickle
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from outside import FOLDER
from portraits import placed
from postfx import Chain, MediaError
from postfx.jobs import bundle
from postfx.models import Model
from postfx.passes import Background, Pixelate
from postfx.vision import known_models as models
from postfx.vision import model as model_module
from support import python, run


def fresh(model):
    """As another process has it."""
    return pickle.loads(pickle.dumps(model))


@pytest.fixture
def store(tmp_path, monkeypatch):
    """Serves the folder `store`, to a machine that has no model."""
    Path("store").mkdir()
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory="store"))
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setattr(model_module, "_published", {})
    for name in ("WIDE", "FACES"):
        model = getattr(models, name)
        urls = f"{address}/moved/{model.name}", f"{address}/{model.name}?generation=1"
        monkeypatch.setattr(models, name, Model(model.name, url=urls, sha256=model._source.sha256))
    monkeypatch.setattr(model_module, "_received", {})
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("POSTFX_MODELS")
    yield server
    server.shutdown()
    server.server_close()


def test_first_use_downloads_once_and_says_so(store, caplog, capfd):
    data = (FOLDER / models.WIDE.name).read_bytes()
    Path("store", models.WIDE.name).write_bytes(data)
    assert f"{models.WIDE.name}: not yet" in run("doctor")
    assert [fresh(models.WIDE).contents() for _ in range(2)] == [data] * 2
    assert caplog.text.count("Downloaded") == capfd.readouterr().err.count(f"GET /{models.WIDE.name}?generation=") == 1
    cached = models.WIDE.find()
    assert str(cached) in run("doctor")
    cached.write_bytes(data[:1000])
    assert fresh(models.WIDE).contents() == data


@pytest.mark.parametrize("cause", ["wrong hash", "404", "no connection"])
def test_a_failed_download_names_the_file_the_address_and_the_variable(store, cause):
    if cause == "wrong hash":
        Path("store", models.FACES.name).write_text("Please log in")
    elif cause == "no connection":
        store.shutdown()
        store.server_close()
    with pytest.raises(MediaError) as error:
        fresh(models.FACES).contents()
    assert all(word in str(error.value) for word in (cause, *models.FACES._source.urls, "POSTFX_MODELS"))
    assert not list(Path().glob("cache/postfx/models/*"))


def test_a_wrong_file_in_the_models_folder_is_named():
    Path(models.WIDE.name).write_text("version https://git-lfs")
    assert "damaged or another version" in run(
        "render testcard a.png -e background", env={"POSTFX_MODELS": "."}, status=1
    )


def test_a_worker_gets_the_models_from_its_parent(tmp_path):
    chain = Chain(Background(), Pixelate(mask="@not-faces"))
    Path("packed").write_bytes(bundle.pack(chain, with_files=True))
    code = f"""
import sys; sys.path[:0] = {sys.path!r}
from pathlib import Path
from portraits import placed
from postfx.jobs import bundle
print(bundle.unpack(Path("packed").read_bytes())(placed()).sum())"""
    assert python(code, env={"POSTFX_MODELS": "", "XDG_CACHE_HOME": str(tmp_path)}) == str(chain(placed()).sum())
    assert "postfx" not in os.listdir()
