"""Single positions, and games."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, Protocol, TypeAlias

from ._bridge import Answer, Json, Metric, PathLike, call, call_one, encode, settings
from ._native import draw
from .players import Strategy, written
from .results import figure


class HasFen(Protocol):
    """Such as a python-chess board."""

    def fen(self) -> str: ...


class Position:
    """A legal position, from any text that `endlore probe` reads, or a python-chess board."""

    def __init__(self, position: "PositionLike", *, board: str = "8x8", men: Mapping[str, str] | None = None) -> None:
        self._drawn = draw(fen(position), encode(settings(board=board, men=men)))

    def fen(self) -> str:
        return self._drawn["fen"]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.fen() == other.fen()

    def __hash__(self) -> int:
        return hash(self.fen())

    def __repr__(self) -> str:
        return f"Position({self.fen()!r})"

    def __str__(self) -> str:
        return self._drawn["text"]

    def _repr_html_(self) -> str:
        return figure(self._drawn["svg"], self.fen())


PositionLike: TypeAlias = str | HasFen


def fen(position: PositionLike) -> str:
    return position if isinstance(position, str) else position.fen()


def is_text(source: PathLike) -> bool:
    """Whether an argument is text to be read, rather than a file's name."""
    return isinstance(source, str) and any(map(str.isspace, source)) and not os.path.isfile(source)


def _entry(answer: Answer) -> Json:
    """An item of a list. A failure's place there says which it was, so it keeps only its cause."""
    return {"error": answer.figures["error"]} if "error" in answer.figures else dict(answer.figures)


def probe_many(
    positions: Iterable[PositionLike],
    *,
    metric: Metric = "dtc",
    rule50: bool = False,
    board: str = "8x8",
    men: Mapping[str, str] | None = None,
    tables: PathLike | None = None,
    syzygy: PathLike | None = None,
    solve_missing: bool = False,
) -> list[Json]:
    """What `endlore probe --json` prints for each position, or `{"error": ...}` in the place of a bad one.

    Tables of five or more men need `solve_missing`.
    """
    request = settings(metric=metric, rule50=rule50, board=board, men=men, tables=tables, solve_missing=solve_missing)
    request |= {"positions": [fen(position) for position in positions], "syzygy": syzygy}
    return [_entry(answer) for answer in call("probe", request)]


def probe(
    position: PositionLike,
    *,
    metric: Metric = "dtc",
    rule50: bool = False,
    board: str = "8x8",
    men: Mapping[str, str] | None = None,
    tables: PathLike | None = None,
    syzygy: PathLike | None = None,
) -> Json:
    """A position's `result`, `depth` and `moves`. Its table is built if need be."""
    request = settings(metric=metric, rule50=rule50, board=board, men=men, tables=tables)
    return dict(call_one("probe", request | {"position": fen(position), "syzygy": syzygy}).figures)


def annotate(
    games: PathLike,
    *,
    strategy: PathLike | Strategy | None = None,
    reasons: Literal["none", "mistakes", "all"] = "mistakes",
    by_player: bool = False,
    by_pattern: bool = False,
    endings: Sequence[str] = (),
    metric: Metric = "dtc",
    rule50: bool = False,
    letters: str = "en",
    tables: PathLike | None = None,
    syzygy: PathLike | None = None,
    solve_missing: bool = False,
) -> list[Json]:
    """What `endlore annotate --json` prints for each game of a PGN file or text, with its `pgn` and `table` too.

    A game that cannot be read is `{"error": ...}`, and a table that is missing gives a warning. With `by_player`,
    there is an entry for each player instead, with the mistakes that he repeats. With `by_pattern`, there is one for
    each ending, or each of `endings`, with the patterns that were on the board when a result was thrown away.
    """
    request = settings(metric=metric, rule50=rule50, tables=tables, solve_missing=solve_missing)
    request |= {"text" if is_text(games) else "file": games, "letters": letters, "syzygy": syzygy}
    request |= {"strategy": written(strategy) if strategy else None, "json": True, "with_texts": True}
    request |= {"reasons": reasons, "by_player": by_player, "by_pattern": by_pattern}
    request |= {"endings": (endings if isinstance(endings, str) else ",".join(endings)) or None}
    return [_entry(answer) for answer in call("annotate", request, warn=True)]
