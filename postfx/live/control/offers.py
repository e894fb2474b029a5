"""What the panel and the page offer for a parameter, besides a value."""

from contextlib import suppress

from ...errors import PostFXError
from ...parameters.parameter import Parameter
from ...signals.text import signals
from ...store.frame import Frame


def offers(parameter: Parameter, frame: Frame | None) -> list[str]:
    """The signals that suit a parameter, ready to use."""
    kinds = {name: kind for name, kind in signals().items() if not kind.uses_audio or (frame and frame.sound)}
    for name in ("midi", "osc"):
        if not (frame and getattr(frame.assets.knobs, f"has_{name}")):
            del kinds[name]
    if parameter.kind == "texture":
        kinds = {name: kind for name, kind in kinds.items() if kind.kind != "point"}
    if parameter.size != 2:
        kinds.pop("face", None)
    if parameter.name == "mask":
        kinds.pop("motion", None)
    if not (frame and "depth" in frame.layers):
        kinds.pop("depth", None)
        kinds.pop("layer", None)
    examples = {name: kind.example for name, kind in kinds.items()}
    if span := parameter.span:
        examples |= {name: f"{span[0]:g},{span[1]:g}" for name, kind in kinds.items() if kind.uses_audio}
        ranged = kinds.keys() & {"lfo", "midi", "osc"}
        examples |= {name: f"{examples[name]},{span[0]:g},{span[1]:g}" for name in ranged}
    texts = [f"@{name}:{example}".removesuffix(":") for name, example in examples.items()]
    if parameter.kind == "texture":
        texts += [f"@not-{text[1:]}" for text in texts if text.startswith(("@rect", "@ellipse", "@faces"))]
    elif span:
        now = round(frame.time if frame else 0)
        texts.append(f"@keys:{now},{span[0]:g},{now + 3},{span[1]:g}")
    found = []
    for text in texts:
        with suppress(PostFXError):
            if parameter.kind != "texture" or parameter.check(text, "").kind != "number":
                found += [text] if parameter.check(text, "") else []
    return found
