"""An ending's landmarks: the patterns where best play crowds together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import polars as pl

from ._bridge import Answer, Json
from .positions import Position


@dataclass(frozen=True)
class Landmark:
    """A pattern that many best lines pass through. `pattern` is a condition, as `Ending.find` takes.

    `position` is its commonest position, `line` a best line from there in UCI, and `leads_to` has places in the map.
    `files` are those that its pawn may stand on, and `fails_on` those on which the same position is no win.
    """

    position: Position
    traffic: float
    depth: int
    line: list[str]
    name: str | None
    title: str | None
    leads_to: list[int]
    men: str
    pattern: str
    would_rather_pass: bool
    files: list[str]
    fails_on: list[str]

    def _repr_html_(self) -> str:
        return self.position._repr_html_()


@dataclass(frozen=True, repr=False)
class Landmarks:
    """The landmarks, busiest first. `figures` is what `endlore landmarks --json` prints, and `svg` is their map."""

    landmarks: list[Landmark]
    figures: Json
    text: str
    svg: str

    def frame(self) -> pl.DataFrame:
        """A row for each landmark."""
        return pl.DataFrame(self.figures["landmarks"], infer_schema_length=None)

    def __len__(self) -> int:
        return len(self.landmarks)

    def __getitem__(self, place: int) -> Landmark:
        return self.landmarks[place]

    def __iter__(self) -> Iterator[Landmark]:
        return iter(self.landmarks)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.svg


def read_landmarks(answer: Answer, board: str, men: Mapping[str, str]) -> Landmarks:
    """The command's answer, with positions on its ending's board."""
    landmarks = []
    for entry in answer.figures["landmarks"]:
        fields = dict(entry)
        landmarks.append(Landmark(Position(fields.pop("fen"), board=board, men=men), **fields))
    return Landmarks(landmarks, answer.figures, answer.text, answer.markup or "")
