"""The models of the built-in signals: Google's MediaPipe models and SFace (Apache-2.0), and YuNet (MIT)."""

from . import onnx_file, selfie_as_onnx
from .model import Model
from .signatures import Signature

YUNET_STRIDES = 8, 16, 32  # pixels between the cells of each of its three grids


class _YuNet(Model):
    """Its twelve outputs are joined into one, since each that is fetched costs a wait for Python's lock.

    There is a row for each cell of each grid: two scores, a box, and five features.
    """

    _takes_any_size = True

    def _as_run(self, data: bytes, signature: Signature) -> tuple[bytes, Signature]:
        grids = {f"grid_{n}": [f"{kind}_{n}" for kind in ("cls", "obj", "bbox", "kps")] for n in YUNET_STRIDES}
        nodes = [onnx_file.node("Concat", outputs, grid, axis=2) for grid, outputs in grids.items()]
        nodes.append(onnx_file.node("Concat", list(grids), "cells", axis=1))
        return onnx_file.with_output(data, nodes, "cells", rank=3), signature._replace(outputs={"cells": (0, 0, 0)})


class _Selfie(Model):
    def _as_run(self, data: bytes, signature: Signature) -> tuple[bytes, Signature]:
        return selfie_as_onnx.translated(data), signature


def _of_mediapipe(kind: type[Model], file: str, generation: int, sha256: str) -> Model:
    store = "https://storage.googleapis.com/mediapipe-assets"
    urls = f"{store}/{file}?generation={generation}", f"{store}/tasks/testdata/vision/{file}"
    return kind(file, url=urls, sha256=sha256)


def _of_opencv(kind: type[Model], folder: str, file: str, sha256: str) -> Model:
    urls = (
        f"https://huggingface.co/opencv/{folder}/resolve/main/{file}",
        f"https://github.com/opencv/opencv_zoo/raw/main/models/{folder}/{file}",
    )
    return kind(file, url=urls, sha256=sha256)


WIDE = _of_mediapipe(
    _Selfie,
    "selfie_segmentation_landscape.tflite",
    1683332561312022,
    "a77d03f4659b9f6b6c1f5106947bf40e99d7655094b6527f214ea7d451106edd",
)
SQUARE = _of_mediapipe(
    _Selfie,
    "selfie_segmentation.tflite",
    1683332563830600,
    "9ee168ec7c8f2a16c56fe8e1cfbc514974cbbb7e434051b455635f1bd1462f5c",
)
TURNED_FACES = _of_mediapipe(
    Model,
    "face_detection_short_range.tflite",
    1677044301978921,
    "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
)
FACES = _of_opencv(
    _YuNet,
    "face_detection_yunet",
    "face_detection_yunet_2023mar_int8bq.onnx",
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
IDENTITY = _of_opencv(
    Model,
    "face_recognition_sface",
    "face_recognition_sface_2021dec_int8bq.onnx",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
