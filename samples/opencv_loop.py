"""Add effects to an OpenCV loop that you already have: python opencv_loop.py [FILE or URL]"""

import sys
import time

import cv2

from postfx import Chain
from postfx.passes import Crt, Glitch

capture = cv2.VideoCapture(sys.argv[1] if len(sys.argv) > 1 else 0)
began = time.monotonic()
with Chain(Glitch(amount=0.4), Crt()) as chain:
    while (frame := capture.read()[1]) is not None and cv2.waitKey(1) != ord("q"):
        cv2.imshow("press q to quit", chain(frame, time.monotonic() - began, order="bgr"))
