"""A chain, or the part of it on one side of the retiming, at work on a stream of pictures."""

import functools
from collections import deque
from collections.abc import Callable, Collection, Generator, Hashable, Iterable, Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace

from ..chain.chain import Chain
from ..gl.planes import Pixels
from ..graph import timing
from ..graph.description import describe
from ..graph.film import Drawn, Film, Moment, Role
from ..graph.renderer import Renderer
from ..graph.settings import InputSettings
from ..media.source import Item, Picture
from ..signals.face_report import FaceCount
from ..store.handoff import Handoff


@dataclass
class Section:
    chain: Chain
    settings: InputSettings
    role_of: Callable[[Picture], Role]
    note_faces: Callable[[Picture, FaceCount | None], None]
    moment_of: Callable[[Picture], Moment] = lambda picture: nullcontext
    handoff: Handoff | None = None

    def preroll(self) -> int | None:
        handed_over: Collection[Hashable] = self.handoff.given if self.handoff else ()
        return timing.preroll(describe(self.chain), self.settings.rate, handed_over)

    @functools.cached_property
    def lookahead(self) -> int:
        return timing.lookahead(describe(self.chain), self.settings.rate)

    def drawn(
        self, items: Iterable[Item], renderer: Renderer, blank: Callable[[], Pixels], in_flight: int
    ) -> Generator[Item, None, None]:
        """The pictures that are shown. The driver may still be drawing so many while later ones are recorded."""
        drawing: deque[tuple[Picture, Drawn]] = deque()

        def read_back(leaving: int) -> Iterator[Picture]:
            while len(drawing) > leaving:
                picture, (pixels, finish, faces, outputs) = drawing.popleft()
                finish()
                if self.settings.counts_faces:
                    self.note_faces(picture, faces)
                yield picture if pixels is None else replace(picture, frame=pixels, outputs=outputs or picture.outputs)

        with closing(Film[Picture](renderer, self.chain, self.settings, blank, in_flight > 0, self.handoff)) as film:

            def finished() -> Iterator[Picture]:
                for each in film.finished():
                    drawing.append(each)
                    yield from read_back(in_flight)

            for item in items:
                if isinstance(item, Picture):
                    time, step = float(item.effect_time), float(item.step)
                    tag = replace(item, drawable=None)
                    role, moment = self.role_of(item), self.moment_of(item)
                    film.add(item.drawable, time, step, tag, role, moment, layers=item.layers)
                    yield from finished()
                else:
                    yield item
            film.end()
            yield from finished()
            yield from read_back(0)
