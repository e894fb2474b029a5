"""Effects on a program's own picture: a small lit scene in moderngl. It needs `pip install moderngl`."""

import glfw
import moderngl
import numpy as np

from postfx import Chain, DepthBuffer
from postfx.passes import AmbientOcclusion, Bloom, DepthOfField, Fog, Outline

NEAR, FAR = 0.1, 100.0
VERTEX = """#version 330
uniform mat4 camera;
uniform vec3 place, size;
in vec3 corner, facing;
out vec3 position, normal;
void main() {
    position = place + size * corner;
    normal = facing;
    gl_Position = camera * vec4(position, 1.0);
}"""
FRAGMENT = """#version 330
uniform vec3 paint;
uniform float glow;
in vec3 position, normal;
out vec4 color;
void main() {
    float tile = position.y < 0.01 ? 0.75 + 0.25 * mod(floor(position.x) + floor(position.z), 2.0) : 1.0;
    float light = 0.45 + 0.75 * max(dot(normal, normalize(vec3(0.5, 0.8, 0.4))), 0.0);
    color = vec4(pow(paint * (tile * light + glow), vec3(1.0 / 2.2)), 1.0);
}"""


def cube():
    """Triangles, with the normal beside each corner."""
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])
    faces = [
        np.hstack([np.insert(square, axis, side, axis=1), np.tile(side * np.eye(3)[axis], (6, 1))])
        for axis in range(3)
        for side in (-1, 1)
    ]
    return np.vstack(faces).astype("f4")


def boxes():
    """Each with its place, its half size, its paint and its glow."""
    yield (0, -0.1, 0), (60, 0.1, 60), (0.5, 0.48, 0.44), 0
    paints = (0.8, 0.16, 0.08), (0.1, 0.36, 0.7), (0.85, 0.6, 0.12), (0.75, 0.75, 0.72)
    for row in range(10):
        for side in (-1, 1):
            height, z = 0.5 + 0.25 * ((row + side) % 3), 2 - 3 * row
            yield (1.9 * side, height, z), (0.5, height, 0.5), paints[(row + side) % 4], 0
            yield (1.9 * side, 2 * height + 0.3, z), (0.06, 0.06, 0.06), (1.0, 0.6, 0.25), 30
    yield (0, 0.45, 0), (0.45, 0.45, 0.45), (0.1, 0.55, 0.3), 0


def camera(time, aspect):
    eye = np.array([0.9 * np.sin(0.5 + time / 2), 1.5, 6.0])
    back = (eye - (0, 0.5, 0)) / np.linalg.norm(eye - (0, 0.5, 0))
    right = np.cross((0, 1, 0), back) / np.linalg.norm(np.cross((0, 1, 0), back))
    turn, view = np.array([right, np.cross(back, right), back]), np.eye(4)
    view[:3] = np.column_stack([turn, -turn @ eye])
    lens = np.diag([2.4 / aspect, 2.4, (NEAR + FAR) / (NEAR - FAR), 0])
    lens[2, 3], lens[3, 2] = 2 * NEAR * FAR / (NEAR - FAR), -1
    return (lens @ view).T.astype("f4").tobytes()


class Scene:
    def __init__(self, gl, size):
        self.gl, self.size = gl, size
        self.color, self.depth = gl.texture(size, 4, dtype="f2"), gl.depth_texture(size)
        self.target = gl.framebuffer(self.color, self.depth)
        self.program = gl.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT)
        self.cube = gl.vertex_array(self.program, gl.buffer(cube()), "corner", "facing")

    def draw(self, time):
        self.target.use()
        self.target.clear(0.62, 0.7, 0.8, 1)
        self.gl.enable(moderngl.DEPTH_TEST)
        self.program["camera"].write(camera(time, self.size[0] / self.size[1]))
        for box in boxes():
            for name, value in zip(("place", "size", "paint", "glow"), box, strict=True):
                self.program[name] = value
            self.cube.render()


def effects():
    return AmbientOcclusion(), Outline(opacity=0.5), Fog(), DepthOfField(focus=(0.5, 0.5)), Bloom(intensity=0.15)


def close_on_q(window, key, *_):
    if key == glfw.KEY_Q:
        glfw.set_window_should_close(window, True)


def open_window(size, is_visible=True):
    if not glfw.init():
        raise SystemExit("This sample needs a display.")
    glfw.window_hint(glfw.CONTEXT_VERSION_MAJOR, 3)
    glfw.window_hint(glfw.CONTEXT_VERSION_MINOR, 3)
    glfw.window_hint(glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE)
    glfw.window_hint(glfw.VISIBLE, is_visible)
    glfw.make_context_current(window := glfw.create_window(*size, "postfx", None, None))
    glfw.set_key_callback(window, close_on_q)
    return window


def main(frames=None):
    window = open_window((960, 540))
    scene, count = Scene(moderngl.create_context(), (960, 540)), 0
    chain = Chain(*effects(), precision="float", context="current")
    while not glfw.window_should_close(window) and count != frames:
        scene.draw(time := glfw.get_time())
        viewport, depth = (0, 0, *glfw.get_framebuffer_size(window)), DepthBuffer(scene.depth, NEAR, FAR)
        chain.draw(scene.color, viewport=viewport, time=time, layers={"depth": depth})
        glfw.swap_buffers(window)
        glfw.poll_events()
        count += 1


if __name__ == "__main__":
    main()
