"""Why a position's moves work or fail."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape

import polars as pl

from ._bridge import Json, Metric, PathLike, call_one, settings
from .players import Strategy, written
from .positions import PositionLike, fen, is_text
from .results import figure


@dataclass(frozen=True, repr=False)
class Explanation:
    """`figures` is what `endlore why --json` prints, and `svg` the board with the first reason's squares and arrows."""

    figures: Json
    text: str
    svg: str

    @property
    def summary(self) -> list[str]:
        """A few paragraphs, with the moves that fail for one reason grouped."""
        return list(self.figures["summary"])

    @property
    def moves(self) -> list[Json]:
        """The moves, best first, each with its `reasons`."""
        return list(self.figures["moves"])

    def frame(self) -> pl.DataFrame:
        """A row for each move, with the `kind` and `text` of its first reason, if it has one."""
        rows = []
        for move in self.moves:
            reason = move["reasons"][0] if move["reasons"] else {}
            row = {key: move[key] for key in ("san", "uci", "result", "depth", "grade")}
            rows.append(row | {"kind": reason.get("kind"), "text": reason.get("text")})
        return pl.DataFrame(rows, infer_schema_length=None)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        paragraphs = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in self.summary)
        board = figure(self.svg, self.text.splitlines()[1])
        return f'{board}<div style="display:inline-block;max-width:36em;margin:4px 1em">{paragraphs}</div>'


def why(
    position: PositionLike,
    move: object = None,
    *,
    concepts: PathLike | Iterable[PathLike] = (),
    strategy: PathLike | Strategy | None = None,
    landmarks: bool = False,
    metric: Metric = "dtc",
    rule50: bool = False,
    board: str = "8x8",
    men: Mapping[str, str] | None = None,
    tables: PathLike | None = None,
    syzygy: PathLike | None = None,
) -> Explanation:
    """Says why the best move works and the others fail, or explains one `move`, given as text or a python-chess move.

    The conditions in `concepts`, which are `.lore` files or texts, may be reasons. So may a `strategy`'s goals, and
    with `landmarks` the ending's landmarks.
    """
    sources = list(concepts) if isinstance(concepts, Iterable) and not isinstance(concepts, str) else [concepts]
    request = settings(metric=metric, rule50=rule50, board=board, men=men, tables=tables)
    request |= {"position": fen(position), "move": None if move is None else str(move), "syzygy": syzygy}
    request |= {"concepts": [source for source in sources if not is_text(source)]}
    request |= {"concept_texts": [source for source in sources if is_text(source)]}
    request |= {"strategy": written(strategy) if strategy else None, "landmarks": landmarks}
    answer = call_one("why", request, text=True, markup=True)
    return Explanation(answer.figures, answer.text, answer.markup or "")
