"""Writes reference.md from the docstrings of the public names. Run it with `make docs`."""

import ast
import inspect
import textwrap
from itertools import pairwise
from pathlib import Path

import postfx
from postfx.signals import Frame, Signal

FUNCTIONS = {
    "Files and live runs": "render read_frames VideoWriter read_picture read_subtitles preview Remote tune",
    "Making a pass": "look load_shader ShaderPass ArrayPass param",
    "Drawing in a pass": "blit temporary Material load_material Mesh draw_mesh current_time pixel_scale read_asset",
}
MEMBERS = {
    postfx.Chain: "__call__ draw steps explain profile reset close load save loads dumps",
    postfx.Pass: "on_render_image kind purpose value texture travelled texture_backdrop output_size sizes_late "
    "late_size input_window makes_alpha signals signal texture_of masked_size hides reveals_nothing burnt_track "
    "light_range maps_to_display maps_color frame_range source_at source_offsets buffer state keeps_state "
    "keeps_history previous_output run_up afterimage needs_real_frames",
    postfx.Effect: "shader uniforms prepare",
    Signal: "value __call__ kind inputs frame_range time_range run_up measured_after example",
    Frame: "time step pixels at around remember earlier",
}


def call(name: str, function: object) -> str:
    """How it is called, without the annotations."""
    signature = inspect.signature(function)
    plain = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"]
    return f"{name}{signature.replace(parameters=plain, return_annotation=signature.empty)}"


def attributes(owner: type) -> dict[str, tuple[str, str]]:
    """Each attribute's assignment, and the string under it."""
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(owner))).body
    found = {}
    for line, under in pairwise(definition.body):
        if isinstance(line, (ast.Assign, ast.AnnAssign)) and isinstance(under, ast.Expr):
            name = (line.targets[0] if isinstance(line, ast.Assign) else line.target).id
            found[name] = f"{name} = {ast.unparse(line.value)}", under.value.value
    return found


def row(name: str, text: str) -> str:
    return f"| `{name}` | {' '.join(text.split())} |"


def member_row(owner: type, name: str) -> str:
    if name in attributes(owner):
        return row(*attributes(owner)[name])
    member = getattr(owner, name)
    shown = owner.__name__.lower() if name == "__call__" else name
    return row(name if isinstance(member, property) else call(shown, member), inspect.getdoc(member))


def reference_page() -> str:
    parts = [
        "<!-- Written by reference.py. Edit the docstrings, and run `make docs`. -->\n# Python reference",
        "Look up a name here, or with `help()`. [Python](python.md), [Writing passes](writing-passes.md) and "
        "[Signals](signals.md#writing-one) show them in use.",
    ]
    for heading, names in FUNCTIONS.items():
        rows = [row(call(name, each := getattr(postfx, name)), inspect.getdoc(each)) for name in names.split()]
        parts += [f"## {heading}", "\n".join(["| name | meaning |", "| --- | --- |", *rows])]
    for owner, names in MEMBERS.items():
        rows = [member_row(owner, name) for name in names.split()]
        parts += [
            f"## {owner.__name__}",
            inspect.getdoc(owner),
            "\n".join(["| member | meaning |", "| --- | --- |", *rows]),
        ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference_page(), encoding="utf-8")
