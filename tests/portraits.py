"""Real people in frames of any shape, and an independent run of the person model."""

import functools

import cv2
import numpy as np

from outside import FOLDER
from postfx import Chain, ShaderPass, read_frames
from support import ffmpeg

SHOW = "uniform sampler2D shown; vec4 effect(vec4 c, vec2 uv) { return vec4(texture(shown, uv).rgb, 1); }"
FACES = {"astronaut.png": (178, 72, 272, 178), "grace_hopper.jpg": (172, 120, 352, 332)}
"""Left, top, right and bottom, from the hair line to the chin. Model-labelled."""
PASSENGER = "carphone_pristine.mp4"  # a third person, for where two are not enough
BOXES = FACES | {PASSENGER: (215, 110, 368, 300)}


@functools.cache
def _passenger():
    first = next(read_frames(FOLDER / PASSENGER))[1]
    return cv2.resize(first, (576, 432), interpolation=cv2.INTER_CUBIC)


def picture(name):
    if name == PASSENGER:
        return _passenger().copy()
    return cv2.cvtColor(cv2.imread(FOLDER / name), cv2.COLOR_BGR2RGB)


def placed(name="astronaut.png", size=(640, 360), zoom=1.1, x=40, y=0):
    place = np.float32([[zoom, 0, x], [0, zoom, y]])
    return cv2.warpAffine(picture(name), place, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def crowd(size, people):
    """A wall with portraits on it, and a mask of their faces. Each is a name, a centre, and a height in pixels."""
    frame, faces = cv2.resize(picture("brick.png"), size), np.zeros(size[::-1], np.uint8)
    for name, x, y, height, *degrees in people:
        left, top, right, bottom = BOXES[name]
        centre, zoom = np.array([left + right, top + bottom]) / 2, height / (bottom - top)
        place = cv2.getRotationMatrix2D(centre, sum(degrees), zoom)
        place[:, 2] += (x, y) - centre
        portrait = cv2.GaussianBlur(picture(name), (0, 0), 0.3 / zoom)

        def oval(scale, centre=centre, portrait=portrait, sides=(right - left, bottom - top), place=place):
            drawn = cv2.ellipse(np.zeros(portrait.shape[:2], np.uint8), (centre, np.multiply(sides, scale), 0), 1, -1)
            return cv2.warpAffine(drawn, place, size)

        frame = np.where(oval(2.2)[..., None], cv2.warpAffine(portrait, place, size), frame)
        faces |= oval(1.1)
    return frame, faces > 0


def showing(signal):
    return Chain(ShaderPass(SHOW, shown=signal))


def mask_of(signal, frame):
    return showing(signal)(frame)[..., 0]


def litert_outputs(model, frame):
    """With the input that they are for."""
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(str(FOLDER / model))
    interpreter.allocate_tensors()
    (given,) = interpreter.get_input_details()
    small = np.float32(cv2.resize(frame, given["shape"][2:0:-1], interpolation=cv2.INTER_AREA)[None] / 255)
    interpreter.set_tensor(given["index"], small)
    interpreter.invoke()
    return [interpreter.get_tensor(each["index"]) for each in interpreter.get_output_details()], small


def in_litert(model, frame):
    (mask,), _ = litert_outputs(model, frame)
    return 255 * cv2.resize(mask[0], frame.shape[1::-1])


def overlap(a, b):
    return ((a > 127) & (b > 127)).sum() / ((a > 127) | (b > 127)).sum()


def talking(name="talk.mkv", frames=40):
    ffmpeg("-i", FOLDER / "carphone_pristine.mp4", f"-vf setsar=1 -frames:v {frames} -r 30 -g 8 -crf 12", name)
    return name


def walking(places, size=(320, 180), height=70, name="astronaut.png"):
    """A frame for each place, which is x and y, and perhaps degrees; or None, for the empty wall."""
    scenes = [crowd(size, [(name, *place[:2], height, *place[2:])] if place else []) for place in places]
    return [frame for frame, _ in scenes], [faces for _, faces in scenes]


def features_left(before, after, faces):
    """The share of what lies between a sixth and a twenty-fourth of a face: eyes, nose and mouth."""
    x, y, width, height = cv2.boundingRect(faces.astype(np.uint8))

    def features(frame):
        face = cv2.resize(frame[y : y + height, x : x + width].mean(axis=2), (24, 24), interpolation=cv2.INTER_AREA)
        coarse = cv2.resize(face, (6, 6), interpolation=cv2.INTER_AREA)
        return face - cv2.resize(coarse, (24, 24), interpolation=cv2.INTER_CUBIC)

    return (features(before) * features(after)).sum() / np.square(features(before)).sum()
