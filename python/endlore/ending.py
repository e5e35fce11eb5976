"""One ending, and all that can be asked of it."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ._bridge import Json, Metric, PathLike, Side, call
from ._native import EndloreError
from .dataset import Dataset
from .players import Model, Player, Strategy, written
from .positions import Position, PositionLike, fen
from .results import Chart, Comparison, Page, Proof, Rules


def _names(features: Sequence[str] | None) -> list[str] | None:
    return [features] if isinstance(features, str) else None if features is None else list(features)


@dataclass(frozen=True)
class Ending:
    """An ending on some board, with its concepts. Missing tables are built on demand, unless `no_solve`.

    `men` declares fairy men, as in `{"X": "WF"}`. `tables` defaults to `ENDLORE_TABLES`, or the user's cache folder.
    """

    name: str
    _: KW_ONLY
    board: str = "8x8"
    men: Mapping[str, str] = field(default_factory=dict)
    metric: Metric = "dtc"
    rule50: bool = False
    tables: PathLike | None = None
    no_solve: bool = False
    concepts: tuple[str, ...] = ()

    def _request(self, **more: object) -> Json:
        rules = {"board": self.board, "men": dict(self.men), "metric": self.metric, "rule50": self.rule50}
        sources = {"tables": self.tables, "no_solve": self.no_solve, "concepts": self.concepts}
        return {"ending": self.name, **rules, **sources, **more}

    def define(self, lore: str) -> "Ending":
        """The same ending with more definitions in `.lore`. Those made with `feature` join the default columns."""
        extended = replace(self, concepts=(*self.concepts, lore))
        extended.features()
        return extended

    def solve(self) -> Path:
        """Builds the table, and gives its file."""
        return Path(call("solve", self._request()))

    def stats(self) -> Json:
        """What `endlore stats --json` prints."""
        return dict(call("stats", self._request()))

    def features(self) -> pl.DataFrame:
        """Each feature and concept, with its meaning and definition."""
        return pl.DataFrame(call("features", self._request()))

    def count(self, where: str | None = None, *, turn: Side | None = None) -> int:
        """The positions, over the full board, in which a condition holds."""
        return int(call("find", self._request(condition=where, turn=turn))["positions"])

    def find(self, where: str, *, turn: Side | None = None, limit: int = 100) -> list[Position]:
        """One position of each of the first classes in which a condition holds."""
        found = call("find", self._request(condition=where, turn=turn, limit=limit))
        return [Position(each, board=self.board, men=self.men) for each in found["fens"]]

    def dataset(
        self,
        features: Sequence[str] | None = None,
        *,
        where: str | None = None,
        turn: Side | None = None,
        sample: int | None = None,
        stratify: Literal["depth", "result"] | None = None,
        split: float | None = None,
        seed: int = 0,
        fen: bool = False,
        optimal: bool = False,
        moves: bool = False,
        invent: bool = False,
    ) -> Dataset:
        """Rows as `endlore export` writes them, with the same options."""
        rows = {"condition": where, "turn": turn, "sample": sample, "stratify": stratify, "seed": seed}
        columns = {"features": _names(features), "split": split, "fen": fen, "optimal": optimal, "moves": moves}
        return Dataset(self._request(**rows, **columns, invent=invent))

    def learn(
        self,
        target: str = "result",
        *,
        learner: Literal["tree", "list", "regression", "sum"] = "tree",
        turn: Side | None = None,
        where: str | None = None,
        features: Sequence[str] | None = None,
        invent: bool = False,
        leaves: int | None = None,
        max_depth: int | None = None,
        max_size: int | None = None,
        lookahead: int = 0,
        one_sided: str | None = None,
        holdout: float | None = None,
        steps: int = 200,
        seed: int = 0,
        name: str | None = None,
    ) -> Rules:
        """Learns from every class. With no limit it goes on until it is exact, if the features allow.

        With a `name`, `define(rules.lore)` makes the rules a feature.
        """
        rows = {"turn": turn, "condition": where, "features": _names(features), "invent": invent}
        limits = {"leaves": leaves, "max_depth": max_depth, "max_size": max_size, "one_sided": one_sided}
        search = {"learner": learner, "lookahead": lookahead, "steps": steps, "seed": seed, "holdout": holdout}
        answer = call("learn", self._request(target=target, text=name, **rows, **limits, **search))
        for notice in answer.pop("notices"):
            warnings.warn(notice, stacklevel=2)
        return Rules(**answer)

    def induce(
        self,
        *,
        horizon: int | None = None,
        max_size: int = 100,
        budget: float | None = None,
        steps: int | None = None,
        seed: int = 0,
        features: Sequence[str] | None = None,
        invent: bool = False,
        start: PathLike | Strategy | None = None,
    ) -> Strategy:
        """Searches for a short strategy that is proved everywhere, for `budget` seconds or `steps` trials."""
        limits = {"horizon": horizon, "max_size": max_size, "budget": budget, "steps": steps, "seed": seed}
        players = [written(start)] if start else []
        answer = call("induce", self._request(**limits, features=_names(features), invent=invent, players=players))
        return Strategy(answer["lore"], "induced", [(horizon, size) for horizon, size in answer["frontier"]], self)

    def _scores(self, model: Model) -> NDArray[np.float64]:
        rows = self.dataset(model.features, turn="black" if model.side == "white" else "white", fen=model.fen)
        parts = [np.empty(0)]
        for batch in Dataset(rows.request | {"oracle_free": True}).batches():
            scores = np.asarray(model.score(pl.DataFrame(batch).drop("result", "depth", "weight")), dtype=np.float64)
            if scores.size != len(batch):
                raise EndloreError(f"{model.name} gave {scores.size} scores for {len(batch)} positions")
            parts.append(scores.ravel())
        return np.concatenate(parts)

    def _play(self, name: str, players: Iterable[Player], **more: object) -> Any:
        entries: list[Json] = []
        scores: list[NDArray[np.float64]] = []
        for player in players:
            if isinstance(player, str | os.PathLike | Strategy | Rules):
                entries.append(written(player))
            else:
                model = player if isinstance(player, Model) else Model(player)
                entries.append({"name": model.name, "side": model.side, "scores": len(scores)})
                scores.append(self._scores(model))
        return call(name, self._request(players=entries, **more), scores)

    def prove(self, player: Player, *, start: str | None = None) -> Proof:
        """Plays every won position, or those in which `start` holds, against every defence."""
        return Proof(**self._play("prove", [player], condition=start))

    def compare(self, *players: Player, position: PositionLike | None = None, trees: int = 50) -> Comparison:
        """Sets players beside the shortest path, with their lines from a position if one is given."""
        return Comparison(**self._play("compare", players, positions=[fen(position)] if position else [], limit=trees))

    def advise(self, player: Player, *positions: PositionLike) -> list[Json]:
        """A player's `san`, `uci` and `why` in each position; they are None if it has no move."""
        return list(self._play("advise", [player], positions=[fen(position) for position in positions]))

    def lesson(self, player: Player) -> Page:
        """A strategy's stages in plain English, each with a model game."""
        return Page(self._play("lesson", [player]))

    def chart(
        self,
        position: PositionLike,
        *,
        vary: str = "k",
        add: str | None = None,
        show: str = "depth",
        player: Player | None = None,
    ) -> Chart:
        """A depthchart for the man with a square or FEN letter, or one that is added.

        It shows the depth, the result, any concept, or a player's look-ahead.
        """
        subject = {"positions": [fen(position)], "man": add or vary, "added": add is not None, "target": show}
        return Chart(**self._play("chart", [player] if player else [], **subject))
