"""The things that can play: strategies, learned rules, and any model."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import polars as pl
from numpy.typing import ArrayLike

from ._bridge import Json, PathLike, Side
from .planes import Encoding, Planes
from .results import Rules

if TYPE_CHECKING:
    from .ending import Ending


@dataclass(frozen=True)
class Strategy:
    """A strategy as `.lore` text. One that is induced also has its ending and the (horizon, size) frontier."""

    lore: str
    name: str = "the strategy"
    frontier: Sequence[tuple[int, int]] = ()
    ending: "Ending | None" = field(default=None, compare=False)

    def save(self, path: PathLike) -> None:
        Path(path).write_text(self.lore, encoding="utf-8")

    def __repr__(self) -> str:
        return self.lore

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.lore)}</pre>" + (self.ending.lesson(self)._repr_html_() if self.ending else "")


@dataclass(frozen=True)
class Model:
    """Any function as a player.

    `score` gets batches of the positions after the player's move: `turn`, the men's squares and the oracle-free
    `features`, but no result or depth. It gives a number for each row, and the player moves to the highest, unless
    it can end the game well at once.

    With `planes`, it gets an array of those instead, or a tensor if it is a PyTorch module. They are the ending's own if
    that is True, and otherwise like the ones given.
    """

    score: Callable[[Any], ArrayLike]
    features: Sequence[str] | None = None
    name: str = "the model"
    side: Side = "white"
    fen: bool = False
    planes: Planes | Encoding | bool = False


@dataclass(frozen=True)
class Policy:
    """Any function from planes to a score for each action, as a player.

    `score` gets an array of the positions in which it is to move, or a tensor if it is a PyTorch module. The planes are
    the ending's own, or like the `planes` given. The player makes the legal move with the highest score, and gets no
    other help.
    """

    score: Callable[[Any], ArrayLike]
    planes: Planes | Encoding | None = None
    name: str = "the policy"
    side: Side = "white"


Player: TypeAlias = PathLike | Strategy | Rules | Model | Policy | Callable[[pl.DataFrame], ArrayLike]
Players: TypeAlias = Player | Sequence[Player]


def written(player: PathLike | Strategy | Rules) -> Json | str:
    """A request's entry for a player that is a name, a path or `.lore` text."""
    if isinstance(player, Strategy):
        return {"name": player.name, "text": player.lore}
    if isinstance(player, Rules):
        return {"name": "the rules", "text": player.lore}
    return os.fspath(player)
