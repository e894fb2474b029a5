"""The standards' own formulas, in double precision. Light is in units of reference white, 203 cd/m2."""

import numpy as np
import OpenEXR

from support import ffmpeg

TO_2020 = np.array([[0.627404, 0.329283, 0.043313], [0.069097, 0.919540, 0.011362], [0.016391, 0.088013, 0.895595]])
LUMA_2020 = np.array([0.2627, 0.6780, 0.0593])
_TO_YCC = np.array([LUMA_2020, (np.eye(3)[2] - LUMA_2020) / 1.8814, (np.eye(3)[0] - LUMA_2020) / 1.4746])
_SPAN, _ZERO = np.array([876, 896, 896]), np.array([64, 512, 512])
TRANSFERS = {"pq": "smpte2084", "hlg": "arib-std-b67"}


def linear(coded):
    return np.where(coded > 0.04045, (np.maximum(coded + 0.055, 0) / 1.055) ** 2.4, coded / 12.92)


def encoded(light):
    return np.where(light > 0.0031308, 1.055 * np.maximum(light, 0) ** (1 / 2.4) - 0.055, 12.92 * light)


def signal_of(light, transfer):
    """From BT.709 light."""
    nits = np.maximum(203 * light @ TO_2020.T, 1e-12)
    if transfer == "pq":
        power = (nits / 10000) ** (2610 / 16384)
        return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
    scene = nits / 1000 * (nits / 1000 @ LUMA_2020)[..., None] ** (-0.2 / 1.2)
    upper = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene > 1 / 12, upper, np.sqrt(3 * scene))


def light_of_pq(signal):
    power = signal.clip(0, 1) ** (32 / 2523)
    nits = 10000 * (np.maximum(power - 3424 / 4096, 0) / (2413 / 128 - 2392 / 128 * power)) ** (16384 / 2610)
    return nits / 203 @ np.linalg.inv(TO_2020).T


def hdr_video(name, lights, transfer="pq"):
    """4:4:4 in 10 bits, of a frame for each of the `lights`."""
    planes = np.round(signal_of(np.array(lights), transfer) @ _TO_YCC.T * _SPAN + _ZERO).transpose(0, 3, 1, 2)
    raw = f"-f rawvideo -pix_fmt yuv444p10le -s {planes.shape[3]}x{planes.shape[2]} -i -"
    tags = f"-color_trc {TRANSFERS[transfer]} -color_primaries bt2020 -colorspace bt2020nc -color_range tv"
    ffmpeg(raw, tags, "-c:v ffv1", name, input=planes.astype("<u2").tobytes())
    return name


def codes(name):
    return np.frombuffer(ffmpeg("-i", name, "-f rawvideo -"), "<u2").astype(int)


def signal_in(name, height, width):
    """Of the last frame of such a video."""
    return (codes(name).reshape(-1, 3, height, width)[-1].transpose(1, 2, 0) - _ZERO) / _SPAN @ np.linalg.inv(_TO_YCC).T


def write_exr(name, light, **header):
    header |= {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}
    channels = light if isinstance(light, dict) else {"RGBA"[: light.shape[2]]: np.ascontiguousarray(light)}
    OpenEXR.File(header, channels).write(name)
    return name


def read_exr(name):
    (channel,) = OpenEXR.File(name).channels().values()
    return channel.pixels
