"""The built-in effects, for editors. `make docs` writes this file."""

# ruff: noqa: E501
# fmt: off
from dataclasses import dataclass
from typing import Literal

from postfx import Color, Effect, File, Font, Number, Pass, Place, Ratio, Texture, Vector, Words

from .curves import Points

@dataclass
class AmbientOcclusion(Effect):
    """Darken creases and corners, where less light reaches, from depth.

    Parameters
    ----------
    strength: a number from 0 to 4
        How dark.
    radius: a number from 0.005 to 0.5
        How far a shadow reaches, in frame heights at the scene's middle distance.
    field_of_view: a number from 5 to 150
        The camera's, from top to bottom, in degrees.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    depth: an array, a colour, a mask, a pass, or the path of a picture or video
        Distance from the camera, in any unit.
    """
    strength: Number = 1.0
    """How dark."""
    radius: Number = 0.12
    """How far a shadow reaches, in frame heights at the scene's middle distance."""
    field_of_view: Number = 45.0
    """The camera's, from top to bottom, in degrees."""
    depth: Texture = ...
    """Distance from the camera, in any unit."""

@dataclass
class Ascii(Effect):
    """Redraw the picture in characters, heavier where it is brighter.

    Parameters
    ----------
    rows: a number from 1 to 400
        Lines of text.
    saturation: a number from 0 to 2
        0 for white text.
    backdrop: a number from 0 to 1
        How much of each cell's colour shows behind its character.
    glyphs: text
        Characters to draw from `font`, in any order.
    font: the path of a file
        A .ttf or .otf file for `glyphs`.
    gamma: a number from 0.2 to 4
        At 2 most tones get heavy characters. Near 0.8 a lit face keeps its features.
    shading: a number from 0 to 1
        How far a character's ink darkens with its cell.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    rows: Number = 36
    """Lines of text."""
    saturation: Number = 1.0
    """0 for white text."""
    backdrop: Number = 0.3
    """How much of each cell's colour shows behind its character."""
    glyphs: str = ''
    """Characters to draw from `font`, in any order."""
    font: File = None
    """A .ttf or .otf file for `glyphs`."""
    gamma: Number = 2.0
    """At 2 most tones get heavy characters. Near 0.8 a lit face keeps its features."""
    shading: Number = 0.0
    """How far a character's ink darkens with its cell."""

@dataclass
class AutoExposure(Effect):
    """Brighten a dim picture or a backlit face, and leave the well-lit alone. It eases, and nothing clips.

    Parameters
    ----------
    level: a number from 0.1 to 1
        How bright the lighter parts should be.
    stops: a number from 0 to 6
        The most that is added.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    level: Number = 0.58
    """How bright the lighter parts should be."""
    stops: Number = 2.0
    """The most that is added."""

@dataclass
class Background(Effect):
    """Blur what is behind a person, or replace it.

    Parameters
    ----------
    image: an array, a colour, a mask, a pass, or the path of a picture or video
        A colour, picture, video or pass that fills the frame behind. With none, a blur.
    blur: a number from 0.001 to 0.2
        The blur's sigma, in frame heights. With none it is 0.02 for the room, and `image` stays sharp.
    person: an array, a colour, a mask, a pass, or the path of a picture or video
        The mask of what stays.
    bokeh: true or false
        Blurs as `lens_blur` does, so that lights become discs.
    grow: a number from -0.1 to 0.1
        Moves the edge outward, in frame heights.
    feather: a number from 0 to 0.2
        The width of a softer edge, in frame heights.
    wrap: a number from 0 to 1
        How much of the light of `image` falls round the person's edge.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    image: Texture = None
    """A colour, picture, video or pass that fills the frame behind. With none, a blur."""
    blur: Number | None = None
    """The blur's sigma, in frame heights. With none it is 0.02 for the room, and `image` stays sharp."""
    person: Texture = ...
    """The mask of what stays."""
    bokeh: bool = False
    """Blurs as `lens_blur` does, so that lights become discs."""
    grow: Number = 0.0
    """Moves the edge outward, in frame heights."""
    feather: Number = 0.0
    """The width of a softer edge, in frame heights."""
    wrap: Number = 0.3
    """How much of the light of `image` falls round the person's edge."""

@dataclass
class Bloom(Effect):
    """Let bright parts glow.

    Parameters
    ----------
    intensity: a number from 0 to 20
        How much light is added.
    threshold: a number from 0 to 10
        The brightness at which things begin to glow.
    knee: a number from 0 to 1
        Softness of the threshold, as a fraction of it.
    radius: a number from 0 to 1
        How far the light spreads; at 1, about half the frame's height.
    tint: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The colour of the glow.
    adapt: a number from 0 to 1
        Adds less to a bright scene, and never clips. Float precision ignores it.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    intensity: Number = 1.0
    """How much light is added."""
    threshold: Number = 0.65
    """The brightness at which things begin to glow."""
    knee: Number = 0.4
    """Softness of the threshold, as a fraction of it."""
    radius: Number = 0.5
    """How far the light spreads; at 1, about half the frame's height."""
    tint: Color = (1.0, 1.0, 1.0)
    """The colour of the glow."""
    adapt: Number = 1.0
    """Adds less to a bright scene, and never clips. Float precision ignores it."""

@dataclass
class Blur(Effect):
    """Gaussian blur.

    Parameters
    ----------
    sigma: a number from 0 to 500
        Standard deviation, in pixels. With none it is 8, or enough to hide what a mask picks out.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    sigma: Number | None = None
    """Standard deviation, in pixels. With none it is 8, or enough to hide what a mask picks out."""

@dataclass
class ChromaKey(Effect):
    """Cut out a green or blue screen.

    Parameters
    ----------
    key: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The colour of the screen. With none, it is found in the picture.
    tolerance: a number from 0 to 1
        Colours this near the key vanish, in light or in shadow.
    softness: a number from 0 to 1
        Width of the partly transparent range beyond that.
    spill: a number from 0 to 1
        How much of the key's cast is removed from what is left.
    background: an array, a colour, a mask, a pass, or the path of a picture or video
        A colour, picture or video that fills the frame behind. With none, alpha.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    key: Color | None = None
    """The colour of the screen. With none, it is found in the picture."""
    tolerance: Number = 0.27
    """Colours this near the key vanish, in light or in shadow."""
    softness: Number = 0.15
    """Width of the partly transparent range beyond that."""
    spill: Number = 1.0
    """How much of the key's cast is removed from what is left."""
    background: Texture = None
    """A colour, picture or video that fills the frame behind. With none, alpha."""

@dataclass
class ChromaticAberration(Effect):
    """Pull red and blue apart toward the edges, as a cheap lens does.

    Parameters
    ----------
    amount: a number from -0.2 to 0.2
        How much larger the red picture is than the green, and green than blue.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    amount: Number = 0.008
    """How much larger the red picture is than the green, and green than blue."""

@dataclass
class ColorGrade(Effect):
    """Exposure, white balance, tones, saturation and lift, gamma, gain. Neutral by default.

    Parameters
    ----------
    exposure: a number from -10 to 10
        Stops of light.
    contrast: a number from 0 to 4
        Slope around middle grey.
    saturation: a number from 0 to 4
        0 is grey.
    hue: a number from -360 to 360
        Degrees around the colour wheel, from red toward green.
    temperature: a number from -1 to 1
        Cooler to warmer.
    tint: a number from -1 to 1
        Greener to more magenta.
    lift: 3 numbers from -1 to 1
        Raises the shadows: one number, or red, green and blue.
    gamma: 3 numbers from 0.1 to 4
        Raises the midtones.
    gain: 3 numbers from 0 to 4
        Scales the highlights.
    shadows: a number from -1 to 1
        Darkens or opens up the dark tones. Black stays black.
    highlights: a number from -1 to 1
        Recovers or brightens the light tones. White stays white.
    vibrance: a number from -1 to 1
        Saturates dull colours most, and spares skin.
    shoulder: a number from 0 to 1
        How softly the light that `exposure` adds nears white, in place of clipping.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    exposure: Number = 0.0
    """Stops of light."""
    contrast: Number = 1.0
    """Slope around middle grey."""
    saturation: Number = 1.0
    """0 is grey."""
    hue: Number = 0.0
    """Degrees around the colour wheel, from red toward green."""
    temperature: Number = 0.0
    """Cooler to warmer."""
    tint: Number = 0.0
    """Greener to more magenta."""
    lift: Vector = (0.0, 0.0, 0.0)
    """Raises the shadows: one number, or red, green and blue."""
    gamma: Vector = (1.0, 1.0, 1.0)
    """Raises the midtones."""
    gain: Vector = (1.0, 1.0, 1.0)
    """Scales the highlights."""
    shadows: Number = 0.0
    """Darkens or opens up the dark tones. Black stays black."""
    highlights: Number = 0.0
    """Recovers or brightens the light tones. White stays white."""
    vibrance: Number = 0.0
    """Saturates dull colours most, and spares skin."""
    shoulder: Number = 0.0
    """How softly the light that `exposure` adds nears white, in place of clipping."""

@dataclass
class ColorSpace(Effect):
    """Convert a camera's log, or any other colour space, with OpenColorIO. It needs the `color` extra.

    Parameters
    ----------
    source: text
        The picture's space, such as `S-Log3 S-Gamut3.Cine`, `V-Log`, `Apple Log` or `ACEScg`.
    target: text
        Another space; or, with `view`, a display. With none, it is the sRGB display's usual view.
    view: text
        How the scene is fitted to the display.
    config: the path of a file
        An .ocio file. With none, it is OpenColorIO's studio config.
    levels: one of auto, data, video
        How 10-bit video is read. `data` takes its code values, as `auto` does for S-Log, V-Log and Canon Log.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    source: str = ''
    """The picture's space, such as `S-Log3 S-Gamut3.Cine`, `V-Log`, `Apple Log` or `ACEScg`."""
    target: str = ''
    """Another space; or, with `view`, a display. With none, it is the sRGB display's usual view."""
    view: str = ''
    """How the scene is fitted to the display."""
    config: File = None
    """An .ocio file. With none, it is OpenColorIO's studio config."""
    levels: Literal['auto', 'data', 'video'] = 'auto'
    """How 10-bit video is read. `data` takes its code values, as `auto` does for S-Log, V-Log and Canon Log."""

@dataclass
class Crop(Effect):
    """Cut off the edges, or cut to a shape. The frame gets smaller, and no pixel is changed.

    Parameters
    ----------
    left: a number from 0 to 0.99
        The share of the width that is cut off there.
    right: a number from 0 to 0.99
        The same.
    top: a number from 0 to 0.99
        The share of the height that is cut off there.
    bottom: a number from 0 to 0.99
        The same.
    aspect: a shape, such as 9:16 or 2.39
        Keep the largest part of this shape, such as 9:16, of what is left.
    center: 2 numbers from 0 to 1
        Where that part lies in what is left, in uv. Animate it to pan.
    bars: true or false
        Cut off black bars first.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    left: Number = 0.0
    """The share of the width that is cut off there."""
    right: Number = 0.0
    """The same."""
    top: Number = 0.0
    """The share of the height that is cut off there."""
    bottom: Number = 0.0
    """The same."""
    aspect: Ratio = None
    """Keep the largest part of this shape, such as 9:16, of what is left."""
    center: Vector = (0.5, 0.5)
    """Where that part lies in what is left, in uv. Animate it to pan."""
    bars: bool = False
    """Cut off black bars first."""

@dataclass
class Crt(Effect):
    """An old television: curved glass, scan lines and a phosphor grille.

    Parameters
    ----------
    curvature: a number from 0 to 1
        How far the glass bulges.
    lines: a number from 20 to 1080
        Scan lines. They fade out when the frame has too few pixels for them.
    scanlines: a number from 0 to 1
        How dark the gaps between lines are.
    grille: a number from 0 to 1
        How much the red, green and blue stripes show.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    curvature: Number = 0.3
    """How far the glass bulges."""
    lines: Number = 120
    """Scan lines. They fade out when the frame has too few pixels for them."""
    scanlines: Number = 0.55
    """How dark the gaps between lines are."""
    grille: Number = 0.3
    """How much the red, green and blue stripes show."""

@dataclass
class Curves(Effect):
    """Bend the tones along smooth curves through points. Neutral by default.

    Points are pairs of input and output, from 0 to 1. Black and white stay unless a point moves them.

    Parameters
    ----------
    all: a sequence of numbers
        For every channel, first. 0.25,0.2,0.75,0.8 adds contrast.
    red: a sequence of numbers
        For red.
    green: a sequence of numbers
        For green.
    blue: a sequence of numbers
        For blue.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    all: Points = (0.0, 0.0, 1.0, 1.0)
    """For every channel, first. 0.25,0.2,0.75,0.8 adds contrast."""
    red: Points = (0.0, 0.0, 1.0, 1.0)
    """For red."""
    green: Points = (0.0, 0.0, 1.0, 1.0)
    """For green."""
    blue: Points = (0.0, 0.0, 1.0, 1.0)
    """For blue."""

@dataclass
class Cutout(Effect):
    """Make all but the person transparent, for WebM, ProRes and PNG.

    Parameters
    ----------
    person: an array, a colour, a mask, a pass, or the path of a picture or video
        The mask of what stays.
    grow: a number from -0.1 to 0.1
        Moves the edge outward, in frame heights.
    feather: a number from 0 to 0.2
        The width of a softer edge, in frame heights.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    person: Texture = ...
    """The mask of what stays."""
    grow: Number = 0.0
    """Moves the edge outward, in frame heights."""
    feather: Number = 0.0
    """The width of a softer edge, in frame heights."""

@dataclass
class Datamosh(Effect):
    """Let motion drag old pixels along in blocks, as in a video that has lost its keyframes. Keeps history.

    Parameters
    ----------
    block: a number from 0.002 to 0.25
        A block's side, in frame heights.
    drag: a number from 0 to 8
        How far pixels go, beside the true motion.
    heal: a number from 0.02 to 600
        Seconds in which half the blocks come right.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    block: Number = 0.03
    """A block's side, in frame heights."""
    drag: Number = 1.5
    """How far pixels go, beside the true motion."""
    heal: Number = 1.5
    """Seconds in which half the blocks come right."""

@dataclass
class Deband(Effect):
    """Smooth the steps out of skies and other gradients, and keep detail.

    Parameters
    ----------
    threshold: a number from 0 to 0.25
        The largest difference that can be a step.
    radius: a number from 0.002 to 0.3
        How wide the bands may be, in frame heights.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    threshold: Number = 0.02
    """The largest difference that can be a step."""
    radius: Number = 0.05
    """How wide the bands may be, in frame heights."""

@dataclass
class Deflicker(Effect):
    """Even out the light of a time-lapse or a lamp. Fades and cuts stay.

    Parameters
    ----------
    frames: a whole number from 2 to 60
        How many are compared, on each side. More evens out slower changes.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    frames: int = 12
    """How many are compared, on each side. More evens out slower changes."""

@dataclass
class Denoise(Effect):
    """Take out noise, by averaging along the motion and then among neighbours. It measures the noise itself.

    Parameters
    ----------
    strength: a number from 0 to 8
        Multiplies the noise that it measures.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    strength: Number = 1.0
    """Multiplies the noise that it measures."""

@dataclass
class DepthOfField(Effect):
    """Focus at one distance, as a lens does. With no depth, it keeps the person sharp.

    Parameters
    ----------
    focus: a number, or 2 numbers from -10 to 1000000000
        A distance, or a point to focus on. With none it is the face, or else the centre.
    radius: a number from 0 to 0.1
        Of the blur at infinity, in frame heights.
    blades: a whole number from 0 to 12
        Sides of the aperture. Below 3 it is round.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    depth: an array, a colour, a mask, a pass, or the path of a picture or video
        Distance from the camera, in any unit.
    """
    focus: Place = None
    """A distance, or a point to focus on. With none it is the face, or else the centre."""
    radius: Number = 0.015
    """Of the blur at infinity, in frame heights."""
    blades: int = 0
    """Sides of the aperture. Below 3 it is round."""
    depth: Texture = ...
    """Distance from the camera, in any unit."""

@dataclass
class DigitMatrix(Effect):
    """Columns of digits that slide down the frame, each at its own speed.

    Parameters
    ----------
    rows: a number from 1 to 400
        Digits from top to bottom.
    speed: a number from 0 to 10
        Frame heights a second, for the quickest column.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The light that the digits add.
    seed: a whole number from 0 to 2147483647
        Picks the digits, brightnesses and speeds.
    adapt: a number from 0 to 1
        In a bright scene, draws in a deep shade of the colour where light would not show.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    rows: Number = 10
    """Digits from top to bottom."""
    speed: Number = 1.0
    """Frame heights a second, for the quickest column."""
    color: Color = (0.0, 1.0, 0.0)
    """The light that the digits add."""
    seed: int = 0
    """Picks the digits, brightnesses and speeds."""
    adapt: Number = 1.0
    """In a bright scene, draws in a deep shade of the colour where light would not show."""

@dataclass
class Dither(Effect):
    """Reduce each channel to a few levels, with an ordered pattern for the shades between.

    Parameters
    ----------
    levels: a whole number from 2 to 256
        Levels in each channel.
    rows: a number from 8 to 8640
        Dots from top to bottom. A dot is a whole number of pixels.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    levels: int = 3
    """Levels in each channel."""
    rows: Number = 270
    """Dots from top to bottom. A dot is a whole number of pixels."""

@dataclass
class Echo(Effect):
    """Leave fading copies behind whatever moves, dark or bright.

    Parameters
    ----------
    copies: a whole number from 1 to 12
        How many follow.
    delay: a whole number from 1 to 24
        Frames from one copy to the next.
    decay: a number from 0.05 to 1
        How strong each is, beside the one before.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    copies: int = 4
    """How many follow."""
    delay: int = 4
    """Frames from one copy to the next."""
    decay: Number = 0.7
    """How strong each is, beside the one before."""

@dataclass
class Edges(Effect):
    """Draw the outlines of things.

    Parameters
    ----------
    strength: a number from 0 to 50
        How strongly an edge shows.
    threshold: a number from 0 to 1
        Weaker edges are ignored.
    width: a number from 0.5 to 12
        In 1080ths of the frame's height; at least a pixel.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The colour of the lines.
    background: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        Laid over the picture behind the lines; alpha 0 keeps the picture.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    strength: Number = 6.0
    """How strongly an edge shows."""
    threshold: Number = 0.02
    """Weaker edges are ignored."""
    width: Number = 2.5
    """In 1080ths of the frame's height; at least a pixel."""
    color: Color = (0.85, 1.0, 1.0)
    """The colour of the lines."""
    background: Color = (0.0, 0.0, 0.0, 0.85)
    """Laid over the picture behind the lines; alpha 0 keeps the picture."""

@dataclass
class Fog(Effect):
    """Fade what is far away into a colour, as haze does.

    Parameters
    ----------
    distance: a number from 1e-06 to 1000000000
        Where fog is half the picture, in the depth's unit. With none it is toward the back of the scene.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        Of the fog.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    depth: an array, a colour, a mask, a pass, or the path of a picture or video
        Distance from the camera, in any unit.
    """
    distance: Number | None = None
    """Where fog is half the picture, in the depth's unit. With none it is toward the back of the scene."""
    color: Color = (0.74, 0.79, 0.85)
    """Of the fog."""
    depth: Texture = ...
    """Distance from the camera, in any unit."""

@dataclass
class Fxaa(Effect):
    """Smooth jagged edges, by blurring along them.

    Parameters
    ----------
    threshold: a number from 0 to 1
        The least contrast that counts as an edge.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    threshold: Number = 0.08
    """The least contrast that counts as an edge."""

@dataclass
class Glitch(Effect):
    """Digital damage: torn bands, split colours and misplaced blocks.

    Parameters
    ----------
    amount: a number from 0 to 1
        How much breaks, and how far it moves.
    rate: a number from 0 to 60
        New patterns a second.
    blocks: a number from 0 to 1
        How many blocks go astray.
    seed: a whole number from 0 to 2147483647
        Picks the patterns.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    amount: Number = 0.7
    """How much breaks, and how far it moves."""
    rate: Number = 10.0
    """New patterns a second."""
    blocks: Number = 0.5
    """How many blocks go astray."""
    seed: int = 0
    """Picks the patterns."""

@dataclass
class GodRays(Effect):
    """Shafts of light streaming from the bright parts, away from one point.

    Parameters
    ----------
    center: 2 numbers from -2 to 3
        Where the light comes from, in uv.
    intensity: a number from 0 to 10
        How much light is added.
    length: a number from 0 to 1
        How far the shafts reach.
    threshold: a number from 0 to 10
        The brightness at which things begin to shine.
    tint: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The colour of the light.
    adapt: a number from 0 to 1
        Adds less to a bright scene, and never clips. Float precision ignores it.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    center: Vector = (0.68, 0.6)
    """Where the light comes from, in uv."""
    intensity: Number = 1.0
    """How much light is added."""
    length: Number = 0.75
    """How far the shafts reach."""
    threshold: Number = 0.6
    """The brightness at which things begin to shine."""
    tint: Color = (1.0, 0.93, 0.8)
    """The colour of the light."""
    adapt: Number = 1.0
    """Adds less to a bright scene, and never clips. Float precision ignores it."""

@dataclass
class Grab(Pass):
    """Keep the picture as it is here, for a later pass to read as `@layer:NAME`.

    Parameters
    ----------
    name: text
        The layer's name.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    name: str = 'grab'
    """The layer's name."""

@dataclass
class Grain(Effect):
    """Film grain, strongest in the midtones and new in every frame.

    Parameters
    ----------
    amount: a number from 0 to 1
        Standard deviation in the midtones.
    size: a number from 0.5 to 20
        Width of a grain, in 1080ths of the frame's height; at least a pixel.
    seed: a whole number from 0 to 2147483647
        Picks the pattern.
    film: true or false
        Round grains that clump, and none in black or white. Without it, square specks.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    amount: Number = 0.035
    """Standard deviation in the midtones."""
    size: Number = 1.5
    """Width of a grain, in 1080ths of the frame's height; at least a pixel."""
    seed: int = 0
    """Picks the pattern."""
    film: bool = True
    """Round grains that clump, and none in black or white. Without it, square specks."""

@dataclass
class Grayscale(Effect):
    """Remove the colour, keeping the brightness.

    Parameters
    ----------
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """

@dataclass
class Halation(Effect):
    """The red fringe that film grows where a bright thing meets a dark one.

    Parameters
    ----------
    intensity: a number from 0 to 10
        How much light is added.
    threshold: a number from 0 to 10
        The brightness at which things begin to bleed.
    radius: a number from 0.002 to 0.1
        The fringe's sigma, in frame heights.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The colour of the fringe.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    intensity: Number = 1.0
    """How much light is added."""
    threshold: Number = 0.7
    """The brightness at which things begin to bleed."""
    radius: Number = 0.01
    """The fringe's sigma, in frame heights."""
    color: Color = (1.0, 0.4, 0.16)
    """The colour of the fringe."""

@dataclass
class Halftone(Effect):
    """Print the picture in dots of cyan, magenta, yellow and black.

    Parameters
    ----------
    rows: a number from 4 to 540
        Dots in the frame's height.
    angle: a number from -90 to 90
        Turns all four screens, in degrees.
    paper: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The colour between the dots.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    rows: Number = 80
    """Dots in the frame's height."""
    angle: Number = 0.0
    """Turns all four screens, in degrees."""
    paper: Color = (1.0, 0.98, 0.93)
    """The colour between the dots."""

@dataclass
class HideFaces(Pass):
    """Make every face unreadable, near or far.

    Parameters
    ----------
    style: one of blur, mosaic, fill
        A blur or a mosaic is sized to each face.
    spare: a picture of a person, or one of none, largest
        Who is left bare. `largest` is the first face that is plainly so.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        Of a fill.
    only: the path of a file
        A picture of the one person to hide, or a folder of such pictures.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    style: Literal['blur', 'mosaic', 'fill'] = 'blur'
    """A blur or a mosaic is sized to each face."""
    spare: Literal['none', 'largest'] = 'none'
    """Who is left bare. `largest` is the first face that is plainly so."""
    color: Color = (0.12, 0.12, 0.14)
    """Of a fill."""
    only: File = None
    """A picture of the one person to hide, or a folder of such pictures."""

@dataclass
class Ink(Effect):
    """Draw pen lines along dark creases and the dark side of outlines, and none across soft shadows.

    Parameters
    ----------
    width: a number from 0.002 to 0.02
        Of a line, in frame heights.
    threshold: a number from 0 to 0.5
        How much darker than its surroundings a place must be.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The ink.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    width: Number = 0.004
    """Of a line, in frame heights."""
    threshold: Number = 0.07
    """How much darker than its surroundings a place must be."""
    color: Color = (0.08, 0.06, 0.11)
    """The ink."""

@dataclass
class Invert(Effect):
    """Turn the picture into its negative.

    Parameters
    ----------
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """

@dataclass
class LensBlur(Effect):
    """Throw the picture out of focus as a lens does, so that lights become discs.

    Parameters
    ----------
    radius: a number from 0 to 0.2
        Of a disc, in frame heights. With none it is 0.025, or enough to hide what a mask picks out.
    highlights: a number from 0 to 1
        How much lights outshine what is around them.
    blades: a whole number from 0 to 12
        Sides of the aperture. Below 3 it is round.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    radius: Number | None = None
    """Of a disc, in frame heights. With none it is 0.025, or enough to hide what a mask picks out."""
    highlights: Number = 0.6
    """How much lights outshine what is around them."""
    blades: int = 0
    """Sides of the aperture. Below 3 it is round."""

@dataclass
class LensDistortion(Effect):
    """Bulge or pinch the picture, keeping the frame filled.

    Parameters
    ----------
    amount: a number from -1 to 1
        Barrel above 0, pincushion below.
    center: 2 numbers from 0 to 1
        The lens's axis, in uv.
    keep_edges: true or false
        Holds the frame's edges in place and bends what lies between, so nothing is cut off.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    amount: Number = 0.35
    """Barrel above 0, pincushion below."""
    center: Vector = (0.5, 0.5)
    """The lens's axis, in uv."""
    keep_edges: bool = True
    """Holds the frame's edges in place and bends what lies between, so nothing is cut off."""

@dataclass
class Lut(Effect):
    """Apply a colour look-up table: a .cube or .3dl file, or a Hald, tiled or strip picture.

    Parameters
    ----------
    path: the path of a file
        The table. With none, the picture is unchanged.
    layout: one of auto, hald, tiles, flipped
        Of a picture. Tiles lie in a grid or strip from the top left, or if flipped from the bottom left.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    path: File = None
    """The table. With none, the picture is unchanged."""
    layout: Literal['auto', 'hald', 'tiles', 'flipped'] = 'auto'
    """Of a picture. Tiles lie in a grid or strip from the top left, or if flipped from the bottom left."""

@dataclass
class MatchColor(Effect):
    """Give the picture the tones and colours of another. It changes slowly within a shot, and skin keeps its hue.

    Parameters
    ----------
    reference: an array, a colour, a mask, a pass, or the path of a picture or video
        A picture.
    tones: a number from 0 to 1
        How far its brightness and contrast are taken too.
    skin: a number from 0 to 1
        How far the hue of skin is held.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    reference: Texture = None
    """A picture."""
    tones: Number = 0.8
    """How far its brightness and contrast are taken too."""
    skin: Number = 0.95
    """How far the hue of skin is held."""

@dataclass
class MatrixRain(Effect):
    """Falling code: the glyphs stand still, and streaks of light run down them.

    Parameters
    ----------
    rows: a number from 1 to 400
        Cells from the top of the frame to the bottom.
    speed: a number from -10 to 10
        Streaks that pass a point each second.
    period: a number from 0 to 20
        Streaks in one frame height.
    erase: a number from 0 to 20
        How quickly a streak fades; above 1 there are gaps.
    change_rate: a number from 0 to 60
        New glyphs a second in each cell.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The colour of the code.
    white: a number from 0 to 1
        Brightness above which a streak turns white; 1 for no head.
    reveal: a number from 0 to 1
        Light the glyphs by the frame's brightness, and darken the rest.
    glyphs: text
        Characters to draw from `font` in place of the built-in shapes.
    font: the path of a file
        A .ttf or .otf file for `glyphs`.
    atlas: an array, a colour, a mask, a pass, or the path of a picture or video
        A picture of glyphs in a grid, dark on light or light on dark.
    atlas_grid: 2 numbers from 1 to 32
        Columns and rows of `atlas`.
    threshold: a number from 0 to 1
        The level in `atlas` at which ink begins.
    seed: a whole number from 0 to 2147483647
        Picks the glyphs and the phase of each column.
    adapt: a number from 0 to 1
        In a bright scene, draws in a deep shade of the colour where light would not show.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    rows: Number = 40
    """Cells from the top of the frame to the bottom."""
    speed: Number = 0.3
    """Streaks that pass a point each second."""
    period: Number = 0.7
    """Streaks in one frame height."""
    erase: Number = 1.35
    """How quickly a streak fades; above 1 there are gaps."""
    change_rate: Number = 3.0
    """New glyphs a second in each cell."""
    color: Color = (0.1, 1.0, 0.3)
    """The colour of the code."""
    white: Number = 0.9
    """Brightness above which a streak turns white; 1 for no head."""
    reveal: Number = 0.0
    """Light the glyphs by the frame's brightness, and darken the rest."""
    glyphs: str = ''
    """Characters to draw from `font` in place of the built-in shapes."""
    font: File = None
    """A .ttf or .otf file for `glyphs`."""
    atlas: Texture = None
    """A picture of glyphs in a grid, dark on light or light on dark."""
    atlas_grid: Vector = (16, 16)
    """Columns and rows of `atlas`."""
    threshold: Number = 0.5
    """The level in `atlas` at which ink begins."""
    seed: int = 0
    """Picks the glyphs and the phase of each column."""
    adapt: Number = 1.0
    """In a bright scene, draws in a deep shade of the colour where light would not show."""

@dataclass
class MotionBlur(Effect):
    """Smear what moves along its path, as a slower shutter would.

    Parameters
    ----------
    shutter: a number from 0 to 8
        How long it stays open, in frames. Film's usual one is 0.5.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    shutter: Number = 1.0
    """How long it stays open, in frames. Film's usual one is 0.5."""

@dataclass
class Outline(Effect):
    """Draw lines at silhouettes and creases, from depth.

    Parameters
    ----------
    width: a number from 0.0005 to 0.05
        Of a line, in frame heights.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        Of the lines.
    angle: a number from 5 to 170
        The slightest crease that gets a line, in degrees.
    field_of_view: a number from 5 to 150
        The camera's, from top to bottom, in degrees.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    depth: an array, a colour, a mask, a pass, or the path of a picture or video
        Distance from the camera, in any unit.
    """
    width: Number = 0.003
    """Of a line, in frame heights."""
    color: Color = (0.0, 0.0, 0.0)
    """Of the lines."""
    angle: Number = 35.0
    """The slightest crease that gets a line, in degrees."""
    field_of_view: Number = 45.0
    """The camera's, from top to bottom, in degrees."""
    depth: Texture = ...
    """Distance from the camera, in any unit."""

@dataclass
class Overlay(Effect):
    """Lay a picture or video, with its alpha, over the frame.

    Parameters
    ----------
    image: an array, a colour, a mask, a pass, or the path of a picture or video
        What to show. A video loops, and a colour has the frame's shape.
    position: 2 numbers from -2 to 3
        Where its centre goes, in uv.
    scale: a number from 0.001 to 20
        At 1 it just fits inside the frame.
    rotate: a number from -3600 to 3600
        Degrees anticlockwise.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    image: Texture = None
    """What to show. A video loops, and a colour has the frame's shape."""
    position: Vector = (0.5, 0.5)
    """Where its centre goes, in uv."""
    scale: Number = 1.0
    """At 1 it just fits inside the frame."""
    rotate: Number = 0.0
    """Degrees anticlockwise."""

@dataclass
class Paint(Effect):
    """Paint the picture in flat dabs with crisp edges: a Kuwahara filter.

    Parameters
    ----------
    radius: a number from 0.003 to 0.06
        Of the brush, in frame heights.
    hardness: a number from 0 to 1
        At 0 the dabs melt together.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    radius: Number = 0.012
    """Of the brush, in frame heights."""
    hardness: Number = 0.7
    """At 0 the dabs melt together."""

@dataclass
class Pixelate(Effect):
    """Show the picture as large square blocks.

    Parameters
    ----------
    rows: a number from 1 to 2160
        Blocks from top to bottom. With none it is 45, or few enough to hide what a mask picks out.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    rows: Number | None = None
    """Blocks from top to bottom. With none it is 45, or few enough to hide what a mask picks out."""

@dataclass
class Plasma(Effect):
    """Four interfering waves of colour, over the whole frame.

    Parameters
    ----------
    scale: a number from 0 to 100
        Radians of each wave from the centre to the top.
    speed: a number from -20 to 20
        Radians a second.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    scale: Number = 8.0
    """Radians of each wave from the centre to the top."""
    speed: Number = 1.0
    """Radians a second."""

@dataclass
class Poster(Effect):
    """An animated poster of a day by the sea, made of distance shapes, on a 20-second loop.

    Parameters
    ----------
    speed: a number from -20 to 20
        How quickly the loop plays.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    speed: Number = 1.0
    """How quickly the loop plays."""

@dataclass
class Posterize(Effect):
    """Reduce the picture to a few flat levels.

    Parameters
    ----------
    levels: a whole number from 2 to 256
        Of brightness, or of each channel.
    keep_hue: true or false
        Steps the brightness alone. Without it each channel is stepped, and skin blotches.
    softness: a number from 0 to 1
        Width of the ramp between two levels.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    levels: int = 6
    """Of brightness, or of each channel."""
    keep_hue: bool = True
    """Steps the brightness alone. Without it each channel is stepped, and skin blotches."""
    softness: Number = 0.0
    """Width of the ramp between two levels."""

@dataclass
class Rain(Pass):
    """Rain falling through the space in front of the camera.

    Parameters
    ----------
    count: a whole number from 1 to 100000
        Drops in the box, of which the camera sees about a third.
    speed: a number from 0 to 30
        The quickest drops fall three times this many units a second.
    length: a number from 0 to 2
        Of a streak, in units; the box is 4 high.
    wind: a number from -2 to 2
        Units to the right for each unit fallen.
    jitter: a number from 0 to 1
        How far the box shifts each frame, to hide its pattern.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        With alpha.
    seed: a whole number from 0 to 2147483647
        Scatters the drops.
    adapt: a number from 0 to 1
        In a bright scene, shades the drops so that they still show.
    pale: true or false
        Shades only a drop's edge, and faintly. Without it the whole streak turns dark.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    count: int = 1500
    """Drops in the box, of which the camera sees about a third."""
    speed: Number = 6.0
    """The quickest drops fall three times this many units a second."""
    length: Number = 0.3
    """Of a streak, in units; the box is 4 high."""
    wind: Number = 0.15
    """Units to the right for each unit fallen."""
    jitter: Number = 0.1
    """How far the box shifts each frame, to hide its pattern."""
    color: Color = (0.85, 0.9, 1.0, 0.75)
    """With alpha."""
    seed: int = 0
    """Scatters the drops."""
    adapt: Number = 1.0
    """In a bright scene, shades the drops so that they still show."""
    pale: bool = True
    """Shades only a drop's edge, and faintly. Without it the whole streak turns dark."""

@dataclass
class Reframe(Effect):
    """Follow the subject as a camera operator would: cut to another shape, or zoom in.

    Parameters
    ----------
    aspect: a shape, such as 9:16 or 2.39
        The result's shape, such as 9:16. With none the size stays, and it zooms.
    zoom: a number from 1 to 8
        The closest that it goes, where it has no `aspect`.
    follow: a picture of a person, or 2 numbers from -10 to 10
        A point, such as `@track`. With none, the largest faces.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    aspect: Ratio = None
    """The result's shape, such as 9:16. With none the size stays, and it zooms."""
    zoom: Number = 2.0
    """The closest that it goes, where it has no `aspect`."""
    follow: Vector | None = None
    """A point, such as `@track`. With none, the largest faces."""

@dataclass
class Resize(Effect):
    """Scale the frame up or down, sharply and without aliasing.

    Parameters
    ----------
    width: a whole number from 0
        In pixels. At 0 it follows the height, and keeps the shape.
    height: a whole number from 0
        In pixels. At 0 it follows the width.
    scale: a number from 0.01 to 16
        In place of both.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    width: int = 0
    """In pixels. At 0 it follows the height, and keeps the shape."""
    height: int = 0
    """In pixels. At 0 it follows the width."""
    scale: Number = 1.0
    """In place of both."""

@dataclass
class Sharpen(Effect):
    """Raise the contrast of fine detail.

    Parameters
    ----------
    amount: a number from 0 to 10
        How much detail is added.
    radius: a number from 0.5 to 3
        The size of that detail, in pixels.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    amount: Number = 1.2
    """How much detail is added."""
    radius: Number = 1.5
    """The size of that detail, in pixels."""

@dataclass
class SlitScan(Effect):
    """Show each row or column from another moment, so that what moves bends and stretches.

    Parameters
    ----------
    frames: a whole number from 1 to 299
        How far behind the last row is.
    direction: one of down, up, left, right, out
        The way in which a change travels.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    frames: int = 24
    """How far behind the last row is."""
    direction: Literal['down', 'up', 'left', 'right', 'out'] = 'down'
    """The way in which a change travels."""

@dataclass
class Smooth(Effect):
    """Even out skin, and keep its edges.

    Parameters
    ----------
    amount: a number from 0 to 1
        How much of the unevenness goes. What stays keeps skin from looking waxen.
    radius: a number from 0.002 to 0.05
        The size of what is evened, in frame heights.
    edge: a number from 0.005 to 0.5
        Contrast above this is an edge, and stays.
    skin: a number from 0 to 1
        At 1, only what has the colour of skin is touched.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    amount: Number = 0.75
    """How much of the unevenness goes. What stays keeps skin from looking waxen."""
    radius: Number = 0.008
    """The size of what is evened, in frame heights."""
    edge: Number = 0.08
    """Contrast above this is an edge, and stays."""
    skin: Number = 0.0
    """At 1, only what has the colour of skin is touched."""

@dataclass
class Spectrum(Effect):
    """Draw the sound over the picture, as bars or a wave.

    Parameters
    ----------
    style: one of bars, mirror, wave
        Bars that stand on a line or straddle it, or the wave.
    bars: a whole number from 2 to 256
        How many, from low notes to high.
    position: 2 numbers from -1 to 2
        Where its centre goes, in uv.
    size: 2 numbers from 0.01 to 2
        Its width and height, in uv.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        Of the low notes.
    high_color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        Of the high notes.
    thickness: a number from 0.05 to 1
        The share of its room that a bar fills; or the wave's weight.
    shade: a number from 0 to 1
        Darkens the picture behind it, so that it reads on a bright one.
    sound: an array, a colour, a mask, a pass, or the path of a picture or video
        What to draw. `@bands:song.mp3` follows a file.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    style: Literal['bars', 'mirror', 'wave'] = 'bars'
    """Bars that stand on a line or straddle it, or the wave."""
    bars: int = 48
    """How many, from low notes to high."""
    position: Vector = (0.5, 0.2)
    """Where its centre goes, in uv."""
    size: Vector = (0.86, 0.28)
    """Its width and height, in uv."""
    color: Color = '#38e1ff'
    """Of the low notes."""
    high_color: Color = '#ff5cc8'
    """Of the high notes."""
    thickness: Number = 0.62
    """The share of its room that a bar fills; or the wave's weight."""
    shade: Number = 0.55
    """Darkens the picture behind it, so that it reads on a bright one."""
    sound: Texture = ...
    """What to draw. `@bands:song.mp3` follows a file."""

@dataclass
class Stabilize(Effect):
    """Take out shake and roll, and keep a pan. It zooms just enough to show no border.

    Parameters
    ----------
    smoothing: a number from 0.02 to 1
        Seconds. What is quicker than about this is shake.
    zoom: a number from 1 to 2
        The most that it may zoom. Shake that would need more is left in.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    smoothing: Number = 0.4
    """Seconds. What is quicker than about this is shake."""
    zoom: Number = 1.25
    """The most that it may zoom. Shake that would need more is left in."""

@dataclass
class Sticker(Pass):
    """Put a picture on each face. It follows the face's size and tilt.

    Parameters
    ----------
    image: an array, a colour, a mask, a pass, or the path of a picture or video
        A picture or video, with its alpha.
    on: one of eyes, forehead, mouth, face
        Where its middle goes. On the forehead it stands, as a hat does.
    scale: a number from 0.05 to 10
        At 1 it is as wide as glasses, a hat, a moustache or a mask.
    offset: 2 numbers from -5 to 5
        Right and up, in face heights.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    image: Texture = None
    """A picture or video, with its alpha."""
    on: Literal['eyes', 'forehead', 'mouth', 'face'] = 'eyes'
    """Where its middle goes. On the forehead it stands, as a hat does."""
    scale: Number = 1.0
    """At 1 it is as wide as glasses, a hat, a moustache or a mask."""
    offset: Vector = (0.0, 0.0)
    """Right and up, in face heights."""

@dataclass
class Subtitles(Effect):
    """Burn in subtitles from SRT, WebVTT or ASS, or from a video's text track.

    Parameters
    ----------
    file: the path of a file
        The subtitles, or a video that has them, such as the input.
    highlight: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The colour of the word that is being spoken.
    words: a whole number from 0 to 100
        How many show at a time. At 0, the whole cue does.
    size: a number from 0.005 to 1
        Height of the type, in frame heights. With none it suits the frame.
    position: 2 numbers from -10 to 10
        As for `text`. With none it is low, above an app's buttons in an upright frame, and off mouths and eyes.
    align: one of left, center, right
        How the lines stand under each other.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        Of the letters, with alpha, unless the file gives one.
    outline: a number from 0 to 0.5
        Its width, as a share of `size`.
    outline_color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        With alpha.
    box: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The colour of the box behind each cue. #00000000 is none.
    font: a family's name, or the path of a font
        An installed family, or a .ttf or .otf file. What it lacks comes from other fonts.
    bold: true or false
        Heavier letters.
    width: a number from 0.05 to 20
        Where lines wrap, as a share of the frame's width.
    spacing: a number from 0.5 to 4
        From one line to the next, as a share of `size`.
    encoding: text
        Of a file that is not UTF-8 or UTF-16, such as `cp1252`.
    track: text
        Of a video: a language such as `eng`, or a number from 1. With none, its default one.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    file: File = None
    """The subtitles, or a video that has them, such as the input."""
    highlight: Color | None = None
    """The colour of the word that is being spoken."""
    words: int = 0
    """How many show at a time. At 0, the whole cue does."""
    size: Number | None = None
    """Height of the type, in frame heights. With none it suits the frame."""
    position: Vector | None = None
    """As for `text`. With none it is low, above an app's buttons in an upright frame, and off mouths and eyes."""
    align: Literal['left', 'center', 'right'] = 'center'
    """How the lines stand under each other."""
    color: Color = (1.0, 1.0, 1.0, 1.0)
    """Of the letters, with alpha, unless the file gives one."""
    outline: Number = 0.0
    """Its width, as a share of `size`."""
    outline_color: Color = (0.0, 0.0, 0.0, 1.0)
    """With alpha."""
    box: Color = (0.0, 0.0, 0.0, 0.72)
    """The colour of the box behind each cue. #00000000 is none."""
    font: Font = None
    """An installed family, or a .ttf or .otf file. What it lacks comes from other fonts."""
    bold: bool = False
    """Heavier letters."""
    width: Number | None = None
    """Where lines wrap, as a share of the frame's width."""
    spacing: Number = 1.2
    """From one line to the next, as a share of `size`."""
    encoding: str = ''
    """Of a file that is not UTF-8 or UTF-16, such as `cp1252`."""
    track: str = ''
    """Of a video: a language such as `eng`, or a number from 1. With none, its default one."""

@dataclass
class Tape(Effect):
    """A home video tape: colour that smears, edges that ring, and lines that wander.

    Parameters
    ----------
    bleed: a number from 0 to 1
        How far colour smears to the right.
    wobble: a number from 0 to 1
        How far lines wander, most of all at the bottom.
    noise: a number from 0 to 1
        Streaks, and flecks where the tape is worn.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    bleed: Number = 0.5
    """How far colour smears to the right."""
    wobble: Number = 0.4
    """How far lines wander, most of all at the bottom."""
    noise: Number = 0.4
    """Streaks, and flecks where the tape is worn."""

@dataclass
class Text(Effect):
    """Write a caption or a title, in any script.

    Parameters
    ----------
    text: text
        What to write, exactly. It may have line breaks, and long lines wrap.
    size: a number from 0.005 to 1
        Height of the type, in frame heights. With none it is 0.07 of the shorter side.
    position: 2 numbers from -10 to 10
        0,0 is the bottom left corner, 0.5,0.5 the middle and 1,1 the top right.
    align: one of left, center, right
        How the lines stand under each other.
    color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        Of the letters, with alpha.
    outline: a number from 0 to 0.5
        Its width, as a share of `size`.
    outline_color: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        With alpha.
    box: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        The colour of a box behind the text, such as #000000a0.
    font: a family's name, or the path of a font
        An installed family, or a .ttf or .otf file. What it lacks comes from other fonts.
    width: a number from 0.05 to 20
        Where lines wrap, as a share of the frame's width.
    spacing: a number from 0.5 to 4
        From one line to the next, as a share of `size`.
    bold: true or false
        Heavier letters.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    text: Words = ''
    """What to write, exactly. It may have line breaks, and long lines wrap."""
    size: Number | None = None
    """Height of the type, in frame heights. With none it is 0.07 of the shorter side."""
    position: Vector = (0.5, 0.07)
    """0,0 is the bottom left corner, 0.5,0.5 the middle and 1,1 the top right."""
    align: Literal['left', 'center', 'right'] = 'center'
    """How the lines stand under each other."""
    color: Color = (1.0, 1.0, 1.0, 1.0)
    """Of the letters, with alpha."""
    outline: Number = 0.05
    """Its width, as a share of `size`."""
    outline_color: Color = (0.0, 0.0, 0.0, 1.0)
    """With alpha."""
    box: Color = (0.0, 0.0, 0.0, 0.0)
    """The colour of a box behind the text, such as #000000a0."""
    font: Font = None
    """An installed family, or a .ttf or .otf file. What it lacks comes from other fonts."""
    width: Number = 0.94
    """Where lines wrap, as a share of the frame's width."""
    spacing: Number = 1.2
    """From one line to the next, as a share of `size`."""
    bold: bool = False
    """Heavier letters."""

@dataclass
class TiltShift(Effect):
    """Keep one band in focus and blur the rest, so that a scene looks like a model.

    Parameters
    ----------
    focus: a number from 0 to 1
        Height of the sharp band.
    width: a number from 0 to 1
        Its thickness, in frame heights.
    angle: a number from -180 to 180
        Its slope, in degrees anticlockwise.
    blur: a number from 0 to 0.05
        The strongest blur's sigma, in frame heights.
    saturation: a number from 0 to 3
        Models are brightly painted.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    focus: Number = 0.45
    """Height of the sharp band."""
    width: Number = 0.16
    """Its thickness, in frame heights."""
    angle: Number = 0.0
    """Its slope, in degrees anticlockwise."""
    blur: Number = 0.011
    """The strongest blur's sigma, in frame heights."""
    saturation: Number = 1.25
    """Models are brightly painted."""

@dataclass
class Tonemap(Effect):
    """Roll bright light off toward white, as film does. Best with float precision.

    Parameters
    ----------
    operator: one of aces, agx, reinhard
        The curve.
    exposure: a number from -10 to 10
        Stops of light before the curve.
    keep_grey: true or false
        Leaves middle grey where it was, which each curve would otherwise move.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    operator: Literal['aces', 'agx', 'reinhard'] = 'aces'
    """The curve."""
    exposure: Number = 0.0
    """Stops of light before the curve."""
    keep_grey: bool = True
    """Leaves middle grey where it was, which each curve would otherwise move."""

@dataclass
class Trails(Effect):
    """Let bright things leave a fading trail. Keeps history.

    Parameters
    ----------
    half_life: a number from 0 to 60
        Seconds for a trail to fade by half.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    half_life: Number = 0.3
    """Seconds for a trail to fade by half."""

@dataclass
class Transform(Effect):
    """Mirror, rotate, zoom and move the picture.

    Parameters
    ----------
    mirror: true or false
        Swap left and right.
    flip: true or false
        Swap top and bottom.
    rotate: a number from -3600 to 3600
        Degrees anticlockwise.
    zoom: a number from 0.01 to 100
        Above 1 is closer.
    move: 2 numbers from -10 to 10
        Right and up, in frame widths and heights.
    background: a colour, as a name such as white, #rrggbb or r,g,b from 0 to 1
        What shows beyond the picture's edge.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    mirror: bool = False
    """Swap left and right."""
    flip: bool = False
    """Swap top and bottom."""
    rotate: Number = 0.0
    """Degrees anticlockwise."""
    zoom: Number = 1.0
    """Above 1 is closer."""
    move: Vector = (0.0, 0.0)
    """Right and up, in frame widths and heights."""
    background: Color = (0.0, 0.0, 0.0, 1.0)
    """What shows beyond the picture's edge."""

@dataclass
class Tutorial(Effect):
    """One of 21 lessons in fragment shaders.

    Parameters
    ----------
    step: a whole number from 1 to 21
        Which lesson.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    step: int = 1
    """Which lesson."""

@dataclass
class Vignette(Effect):
    """Darken the frame toward its corners.

    Parameters
    ----------
    strength: a number from 0 to 1
        How dark the corners get.
    softness: a number from 0 to 1
        Width of the fade.
    opacity: a number from 0 to 1
        How much of the result shows over the pass's input.
    blend: one of normal, add, screen, multiply, overlay, subtract, difference, lighten, darken
        How the result is combined with the input.
    enabled: true or false
        A pass that is switched off costs nothing.
    mask: an array, a colour, a mask, a pass, or the path of a picture or video
        Limits the pass to where this is bright and opaque.
    """
    strength: Number = 0.6
    """How dark the corners get."""
    softness: Number = 0.7
    """Width of the fade."""

__all__ = ['AmbientOcclusion', 'Ascii', 'AutoExposure', 'Background', 'Bloom', 'Blur', 'ChromaKey', 'ChromaticAberration', 'ColorGrade', 'ColorSpace', 'Crop', 'Crt', 'Curves', 'Cutout', 'Datamosh', 'Deband', 'Deflicker', 'Denoise', 'DepthOfField', 'DigitMatrix', 'Dither', 'Echo', 'Edges', 'Fog', 'Fxaa', 'Glitch', 'GodRays', 'Grab', 'Grain', 'Grayscale', 'Halation', 'Halftone', 'HideFaces', 'Ink', 'Invert', 'LensBlur', 'LensDistortion', 'Lut', 'MatchColor', 'MatrixRain', 'MotionBlur', 'Outline', 'Overlay', 'Paint', 'Pixelate', 'Plasma', 'Poster', 'Posterize', 'Rain', 'Reframe', 'Resize', 'Sharpen', 'SlitScan', 'Smooth', 'Spectrum', 'Stabilize', 'Sticker', 'Subtitles', 'Tape', 'Text', 'TiltShift', 'Tonemap', 'Trails', 'Transform', 'Tutorial', 'Vignette']
