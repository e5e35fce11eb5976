"""Single positions, and games."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Protocol, TypeAlias

from ._bridge import Json, Metric, PathLike, call
from ._native import EndloreError
from .players import Strategy, written
from .results import figure


class HasFen(Protocol):
    """Such as a python-chess board."""

    def fen(self) -> str: ...


class Position:
    """A legal position, from any text that `endlore probe` reads, or a python-chess board."""

    def __init__(self, position: "PositionLike", *, board: str = "8x8", men: Mapping[str, str] | None = None) -> None:
        self._drawn: Json = call("draw", {"positions": [fen(position)], "board": board, "men": dict(men or {})})

    def fen(self) -> str:
        return str(self._drawn["fen"])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.fen() == other.fen()

    def __hash__(self) -> int:
        return hash(self.fen())

    def __repr__(self) -> str:
        return f"Position({self.fen()!r})"

    def __str__(self) -> str:
        return str(self._drawn["text"])

    def _repr_html_(self) -> str:
        return figure(self._drawn["svg"], self.fen())


PositionLike: TypeAlias = str | HasFen


def fen(position: PositionLike) -> str:
    return position if isinstance(position, str) else position.fen()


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
    rules = {"metric": metric, "rule50": rule50, "board": board, "men": dict(men or {})}
    sources = {"tables": tables, "syzygy": syzygy, "solve_missing": solve_missing}
    return list(call("probe", {"positions": [fen(position) for position in positions], **rules, **sources}))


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
    [answer] = probe_many(
        [position], metric=metric, rule50=rule50, board=board, men=men, tables=tables, syzygy=syzygy, solve_missing=True
    )
    if "error" in answer:
        raise EndloreError(answer["error"])
    return answer


def annotate(
    games: PathLike,
    *,
    strategy: PathLike | Strategy | None = None,
    metric: Metric = "dtc",
    rule50: bool = False,
    letters: str = "en",
    tables: PathLike | None = None,
    syzygy: PathLike | None = None,
    solve_missing: bool = False,
) -> list[Json]:
    """What `endlore annotate --json` prints for each game of a PGN file or text, with its `pgn` and `table` too.

    A game that cannot be read is `{"error": ...}`, and a table that is missing gives a warning.
    """
    is_text = isinstance(games, str) and any(map(str.isspace, games)) and not os.path.isfile(games)
    request = {"text" if is_text else "path": games, "players": [written(strategy)] if strategy else []}
    sources = {"tables": tables, "syzygy": syzygy, "solve_missing": solve_missing}
    answer = call("annotate", {**request, **sources, "metric": metric, "rule50": rule50, "target": letters})
    for missing in answer["missing"]:
        warnings.warn(f"some moves have no marks: {missing}", stacklevel=2)
    return list(answer["games"])
