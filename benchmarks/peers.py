"""The film look as a competent user would write it without postfx: python peers.py opencv|moviepy INPUT OUTPUT"""

import subprocess
import sys

import cv2
import numpy as np

CONTRAST, SATURATION, ABERRATION, GRAIN = 1.1, 1.15, 0.003, 0.02


class FilmLook:
    """All in uint8, with every table made once and the glow at an eighth of the size."""

    def __init__(self, width: int, height: int, luma: tuple[float, ...]) -> None:
        grey = np.outer(np.ones(3), luma)
        self.grade = np.column_stack(
            [CONTRAST * (grey + SATURATION * (np.eye(3) - grey)), [127.5 * (1 - CONTRAST)] * 3]
        )
        signs = (1, -1) if luma[0] > luma[2] else (-1, 1)
        self.zooms = [cv2.getRotationMatrix2D((width / 2, height / 2), 0, 1 + sign * ABERRATION) for sign in signs]
        self.highlights = np.uint8(np.interp(np.arange(256), (100, 166, 255), (0, 10, 80)))
        v, u = np.mgrid[:height, :width] + 0.5
        x = np.clip((np.hypot(u / width - 0.5, v / height - 0.5) * 2**0.5 - 0.245) / 0.74, 0, 1)
        self.vignette = cv2.merge([np.uint8(255 * (1 - 0.6 * x * x * (3 - 2 * x)))] * 3)
        self.random = np.random.default_rng(0)
        self.noise = cv2.merge([np.int8(self.random.normal(0, 220 * GRAIN, (2 * height, width)).round())] * 3)

    def __call__(self, frame: np.ndarray) -> np.ndarray:
        height, width = frame.shape[:2]
        first, green, last = cv2.split(cv2.transform(frame, self.grade))
        first, last = (
            cv2.warpAffine(channel, zoom, (width, height), borderMode=cv2.BORDER_REPLICATE)
            for channel, zoom in zip((first, last), self.zooms, strict=True)
        )
        frame = cv2.merge([first, green, last])
        small = cv2.pyrDown(
            cv2.LUT(cv2.resize(frame, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), self.highlights)
        )
        frame = cv2.add(frame, cv2.resize(cv2.GaussianBlur(small, (0, 0), height / 200), (width, height)))
        frame = cv2.multiply(frame, self.vignette, scale=1 / 255)
        top = self.random.integers(height)
        return cv2.add(frame, self.noise[top : top + height], dtype=cv2.CV_8U)


def opencv_loop(source: str, output: str) -> None:
    """OpenCV's own writer cannot set x264's quality or keep the sound, so frames go to ffmpeg through a pipe."""
    capture = cv2.VideoCapture(source)
    width, height = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    look = FilmLook(width, height, (0.0722, 0.7152, 0.2126))
    rate = capture.get(cv2.CAP_PROP_FPS)
    raw = f"ffmpeg -v error -y -f rawvideo -pix_fmt yuv420p -s {width}x{height} -r {rate} -i - -i"
    encode = "-map 0:v -map 1:a? -c:a copy -c:v libx264 -preset veryfast -crf 20"
    with subprocess.Popen([*raw.split(), source, *encode.split(), output], stdin=subprocess.PIPE) as encoder:
        while (frame := capture.read()[1]) is not None:
            encoder.stdin.write(cv2.cvtColor(look(frame), cv2.COLOR_BGR2YUV_I420))


def moviepy(source: str, output: str) -> None:
    """MoviePy has no bloom or lens effects, so it is given the same quick function."""
    from moviepy import VideoFileClip

    clip = VideoFileClip(source)
    clip.image_transform(FilmLook(*clip.size, (0.2126, 0.7152, 0.0722))).write_videofile(
        output, preset="veryfast", ffmpeg_params=["-crf", "20"], pixel_format="yuv420p", audio=False, logger=None
    )


if __name__ == "__main__":
    {"opencv": opencv_loop, "moviepy": moviepy}[sys.argv[1]](*sys.argv[2:])
