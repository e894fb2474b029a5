"""What the render graph is made of. All of it is plain data, and needs no OpenGL context."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from ..gl.arrays import FORMAT_OF, Array, as_texture, channels_last
from ..gl.draw import FULL_SCREEN, DrawState
from ..gl.mesh import Mesh
from ..gl.screen import Screen
from ..gl.source import Source
from ..gl.texture import READS_AS, GLTexture

Size = tuple[int, int]


class Upload(NamedTuple):
    """Pixels that go to the device when a draw first reads them."""

    rows: Array
    """In a texture's order, bottom first."""
    format: str
    bgr: bool = False
    constant: Array | None = None
    """The read-only array that they come from, which is uploaded once however many frames use it."""


class RenderTexture:
    """A picture that draws read and write. It holds memory from its first draw until nothing refers to it."""

    _storage: GLTexture | None = None
    _upload: Upload | None = None
    _layers = 0
    _starts_clear = False
    _has_few_channels = False
    """Whether it is stored with one or two channels, which only a shader sees as four."""

    def __init__(self, width: int, height: int, format: str) -> None:
        self.width = width
        self.height = height
        self.size = width, height
        self.format = format

    def _drawn(self) -> "RenderTexture":
        """Itself, once every draw that it stands for is in the graph."""
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        pass

    def __del__(self) -> None:
        if self._storage:
            self._storage.pool.release(self._storage)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy must not share the memory, which each would release."""
        return RenderTexture, (self.width, self.height, self.format)

    def __repr__(self) -> str:
        return f"<RenderTexture {self.width}x{self.height} {self.format}>"


def cleared(width: int, height: int, format: str) -> RenderTexture:
    """Transparent black."""
    texture = RenderTexture(width, height, format)
    texture._starts_clear = True
    return texture


def uploaded(upload: Upload) -> RenderTexture:
    height, width = upload.rows.shape[:2]
    texture = RenderTexture(width, height, READS_AS.get(upload.format, upload.format))
    texture._upload, texture._has_few_channels = upload, upload.format in READS_AS
    return texture


def array_texture(given: Any) -> RenderTexture:
    array = as_texture(channels_last(given, "A texture"), "A texture")
    constant = given if array.dtype == getattr(given, "dtype", None) and not array.flags.writeable else None
    channels = {(): "grey", (2,): "rg"}.get(array.shape[2:], "rgba")
    return uploaded(Upload(array[::-1], FORMAT_OF[array.dtype].replace("rgba", channels), constant=constant))


class Read(NamedTuple):
    """What a sampler is given."""

    source: Any
    """A render texture, a texture parameter's value, or a buffer's name, which gives what was last drawn into it."""
    filter: str = "linear"
    """nearest, linear, mipmap or nearest mipmap."""
    wrap: str = "clamp"
    """clamp, border (transparent black), repeat or mirror."""
    offset: int = 0
    """In frames, for a buffer that is kept: -1 is what it held in the frame before."""
    top_down: bool = False
    """Whether it is turned over first, for hosts that keep the top row at v = 0."""


@dataclass(slots=True)
class Draw:
    """A node of the graph: it reads some pictures, and writes one."""

    fragment: Source
    target: RenderTexture | tuple[RenderTexture, ...] | Screen | str
    """A name is that of a buffer. Several textures are the planes of one video frame."""
    size: Size
    reads: Mapping[str, Read] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)
    """Its uniforms. A sampler may be among them too, as a `Read` or as its source alone."""
    format: str = "rgba8"
    """Of a buffer, as `temporary` takes it."""
    kept: int = 0
    """How many frames a buffer outlasts this one. Until it is drawn again, reading it is feedback."""
    vertex: Source = FULL_SCREEN
    mesh: Mesh | None = None
    room: Size | None = None
    """The size of a buffer, if the picture is to fill only a corner of it."""
    state: DrawState | None = None
    clear_alpha: float | None = None
    """Set it to clear the target to black first."""
    layer: int | None = None
    label: str = ""
    shaded: Size | None = None
    """The size of the picture, if each fragment shades several of its pixels."""
    images: Mapping[str, Any] = field(default_factory=dict)
    """For each image uniform: a render texture, or the width, height and format of one that outlasts the frame."""
    groups: Size | None = None
    """Set it if `fragment` is a compute shader, whose image `out_image` is the target."""
    unpacks_to: tuple[tuple[RenderTexture, RenderTexture], RenderTexture, int] | None = None
    """If its targets hold packed rows: the even and the odd ones, the texture that they go to, and their first row."""
