"""Getting the models, from a store on loopback."""

import functools
import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import cv2
import numpy as np
import pytest
from onnx import TensorProto, checker, helper

from outside import FOLDER
from portraits import crowd, in_litert, litert_outputs, placed
from postfx import Chain, MediaError, ParameterError
from postfx.jobs import bundle
from postfx.models import Model
from postfx.passes import Background, Pixelate
from postfx.vision import known_models as models
from postfx.vision import model as model_module
from postfx.vision import runtimes, selfie_as_onnx, yunet
from support import difference, python, run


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


def test_a_model_takes_its_own_layout_from_any_thread_and_pickles(only_runtime):
    frame = cv2.resize(placed(), (256, 256), interpolation=cv2.INTER_AREA)
    model = fresh(Model(FOLDER / "selfie_segmentation.tflite"))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(model, [frame[None] / 255] * 8))
    assert [each.shape for each in results[0]] == [(1, 256, 256, 1)]
    assert all(np.array_equal(each[0], results[0][0]) for each in results)
    assert difference(255 * results[0][0][0, ..., 0], in_litert("selfie_segmentation.tflite", frame)) < 2
    with pytest.raises(ParameterError, match=r"takes inputs of the shapes \[\(1, 256, 256, 3\)\]"):
        model(frame)


@pytest.fixture(params=["opencv", "auto"])
def only_runtime(request, monkeypatch):
    """No other may stand in for it."""
    monkeypatch.setenv("POSTFX_RUNTIME", request.param)
    for other in (runtimes._OnnxRuntime, runtimes._LiteRT) if request.param == "opencv" else (runtimes._OpenCV,):
        monkeypatch.delattr(other, "__call__")


def test_a_model_with_two_inputs_and_two_outputs_keeps_their_order(only_runtime):
    def tensors(*names):
        return [helper.make_tensor_value_info(name, TensorProto.FLOAT, (1, "n")) for name in names]

    nodes = [helper.make_node("Add", ["b", "a"], ["sum"]), helper.make_node("Sub", ["b", "a"], ["less"])]
    graph = helper.make_graph(nodes, "two", tensors("b", "a"), tensors("less", "sum"))
    Path("two.onnx").write_bytes(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]).SerializeToString()
    )
    model = Model("two.onnx")
    outputs = model([[5.0, 7.0]], [[1.0, 2.0]])
    model([[0.0, 0.0]], [[0.0, 0.0]])  # which must leave those as they are
    assert [each.tolist() for each in outputs] == [[[4, 5]], [[6, 9]]]


@pytest.mark.parametrize("size", [(640, 352), (320, 480)])
def test_yunet_is_read_as_opencvs_own_detector_reads_it(size, only_runtime, monkeypatch):
    monkeypatch.setattr(yunet, "FACES", fresh(models.FACES))
    frame, _ = crowd(size, [("astronaut.png", 70, 60, 30), ("grace_hopper.jpg", 200, 220, 130, 20)])
    detector = cv2.FaceDetectorYN.create(str(FOLDER / yunet.FACES.name), "", size, 0.5, 0.4)
    theirs, ours = detector.detect(frame[..., ::-1])[1], yunet.look(frame, 0.5)
    assert len(ours) == len(theirs) == 2
    for face, row in zip(ours, theirs, strict=True):
        corner, sides, eye, other_eye, nose, *lips = row[:14].copy().view(np.complex64)
        expected = corner + sides / 2, sides.real, sides.imag, (eye + other_eye) / 2, nose, sum(lips) / 2, row[14]
        assert np.allclose(face, expected, atol=0.01)


def test_sface_gives_what_opencv_gives(only_runtime):
    face = np.float32(cv2.resize(placed()[60:220, 200:360], (112, 112)).transpose(2, 0, 1)[None])
    net = cv2.dnn.readNetFromONNX(str(FOLDER / models.IDENTITY.name))
    net.setInput(face, "data")
    assert np.allclose(fresh(models.IDENTITY)(face)[0], net.forward(), atol=0.01)


@pytest.mark.parametrize("model", [models.WIDE, models.SQUARE, models.TURNED_FACES], ids=repr)
def test_a_mediapipe_model_gives_what_litert_gives_for_its_file(model, only_runtime):
    theirs, picture = litert_outputs(model.name, placed())
    for ours, expected in zip(fresh(model)(picture), theirs, strict=True):
        assert ours.shape == expected.shape
        assert np.allclose(ours, expected, atol=0.001)


@pytest.mark.parametrize("model", [models.WIDE, models.SQUARE], ids=repr)
def test_a_person_model_becomes_valid_onnx(model):
    checker.check_model(selfie_as_onnx.translated(model.contents()), full_check=True)


def test_an_unknown_runtime_is_refused(monkeypatch):
    monkeypatch.setenv("POSTFX_RUNTIME", "torch")
    with pytest.raises(ParameterError, match="POSTFX_RUNTIME is 'torch'"):
        fresh(models.IDENTITY)(np.zeros((1, 3, 112, 112)))
