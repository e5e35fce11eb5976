"""What checks and surveys give back. Each prints as the command does, and draws itself in Jupyter."""

from dataclasses import dataclass
from html import escape
from pathlib import Path

import polars as pl

from ._bridge import Json
from .players import Strategy
from .positions import Position
from .results import Page


@dataclass(frozen=True, repr=False)
class Report:
    """A command's findings. `entries` are what it prints with `--json`, and `ok` is whether it would exit with 0."""

    entries: list[Json]
    text: str
    ok: bool
    svg: str = ""

    def frame(self) -> pl.DataFrame:
        """A row for each entry."""
        return pl.DataFrame(self.entries, infer_schema_length=None)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.text)}</pre>{self.svg}"


@dataclass(frozen=True, repr=False)
class Evidence:
    """How a concept goes with a claim. `figures` is what `endlore test --json` prints.

    A share is None where there are no positions to divide by.
    """

    figures: Json
    text: str
    counterexamples: list[Position]

    def _share(self, name: str) -> float | None:
        share = self.figures[name]
        return None if share is None else float(share)

    @property
    def coverage(self) -> float | None:
        """The share of all positions that have the concept."""
        return self._share("coverage")

    @property
    def precision(self) -> float | None:
        """The share of the positions with the concept in which the claim holds."""
        return self._share("precision")

    @property
    def recall(self) -> float | None:
        """The share of the positions in which the claim holds that have the concept."""
        return self._share("recall")

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        diagrams = "".join(position._repr_html_() for position in self.counterexamples)
        return f"<pre>{escape(self.text)}</pre>{diagrams}"


@dataclass(frozen=True, repr=False)
class Mined:
    """All that `endlore mine` finds. `figures` is its summary, and `ok` is whether the strategy is proved."""

    figures: Json
    text: str
    ok: bool
    folder: Path
    strategy: Strategy
    report: Page

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.report._repr_html_()
