"""`postfx live --serve` on loopback, as its clients meet it."""

import http.client
import json
import re
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

import cv2
import numpy as np

from support import difference, start, wait_for
from windows import PICTURE, corners


class Served:
    def __init__(self, *arguments, source=None, serve="0", env=None):
        if source is None:
            cv2.imwrite(source := "in.png", PICTURE[..., ::-1])
        self._log = Path(f"said-{id(self)}.txt")
        with self._log.open("w") as log:
            self.process = start(
                "live", source, "--no-window --quality full --serve", serve, *arguments, stderr=log, env=env
            )
        pattern = r"^http://[\d.]+:(\d+)/(\w+)/$"
        found = wait_for(lambda: re.search(pattern, self.said, re.MULTILINE) or self.process.poll() is not None)
        assert found is not True, self.said
        self.url, self.port, self.key = found[0], int(found[1]), found[2]

    @property
    def said(self):
        return self._log.read_text()

    def request(self, path, body=None, **headers):
        """`path` is under the key, unless it begins with a slash."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            path = path if path.startswith("/") else f"/{self.key}/{path}"
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            response.data = response.read()
            return response

    def ask(self, command, *arguments):
        return json.loads(self.request("command", json.dumps({"command": command, "arguments": arguments})).data)

    def do(self, command, *arguments):
        answer = self.ask(command, *arguments)
        assert "error" not in answer, answer
        return answer["result"]

    def upload(self, name, data=None, route="uploads", **headers):
        data = Path(name).read_bytes() if data is None else data
        return json.loads(self.request(f"{route}?{urlencode({'name': name})}", data, **headers).data)

    @property
    def osc_port(self):
        return int(wait_for(lambda: re.search(r"OSC.*?:(\d+)", self.said))[1])

    def value(self, target):
        name, parameter = target.split(".")
        return next(each for each in self.do("status")["passes"] if each["name"] == name)["parameters"][parameter]

    def names(self):
        return [each["name"] for each in self.do("status")["passes"]]

    def picture(self, path="frame.jpg"):
        return cv2.imdecode(np.frombuffer(self.request(path).data, np.uint8), cv2.IMREAD_COLOR_RGB)

    def shows(self, expected):
        wait_for(lambda: difference(corners(self.picture()), expected) <= 5)

    def close(self):
        self.process.kill()
        self.process.communicate()
        assert "Traceback" not in self.said, self.said
