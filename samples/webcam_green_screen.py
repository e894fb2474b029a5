"""Sit in front of a poster, given a green screen: python webcam_green_screen.py [SOURCE]"""

import sys

from postfx import Chain, preview, render
from postfx.passes import ChromaKey, Poster, Vignette

render(Poster(), "testcard", "backdrop.png", time=9, overwrite=True)
chain = Chain(ChromaKey(background="backdrop.png"), Vignette(strength=0.3))
preview(chain, sys.argv[1] if len(sys.argv) > 1 else "camera:0")
