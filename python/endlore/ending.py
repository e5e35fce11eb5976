"""One ending, and all that can be asked of it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from . import _asking
from ._bridge import Answer, Json, Metric, PathLike, Side, call, call_one, listed, settings
from ._native import EndloreError
from .commands import report
from .dataset import Dataset, SplitBy
from .landmarks import Landmarks, read_landmarks
from .players import Model, Player, Players, Policy, Strategy, written
from .positions import Position, PositionLike, fen
from .reports import Evidence, Mined, Report
from .results import Chart, Comparison, Handout, Page, Proof, Rules


def _names(features: Sequence[str] | None) -> list[str] | None:
    if features is None:
        return None
    return [features] if isinstance(features, str) else list(features)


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

    def _settings(self) -> Json:
        rules = settings(board=self.board, men=self.men, metric=self.metric, rule50=self.rule50)
        return rules | {"tables": self.tables, "no_solve": self.no_solve}

    def _request(self, **more: object) -> Json:
        """A request about the ending and its concepts."""
        return self._settings() | {"ending": self.name, "concept_texts": self.concepts, **more}

    def _recipe(self, **more: object) -> Json:
        """The same in a dataset's form, which `cluster` stores and so never changes."""
        rules = {"board": self.board, "men": dict(self.men), "metric": self.metric, "rule50": self.rule50}
        sources = {"tables": self.tables, "no_solve": self.no_solve, "concepts": self.concepts}
        return {"ending": self.name, **rules, **sources, **more}

    def define(self, lore: str) -> "Ending":
        """The same ending with more definitions in `.lore`. Those made with `feature` join the default columns."""
        extended = replace(self, concepts=(*self.concepts, lore))
        extended.features()
        return extended

    def solve(self, *, lean: bool = False) -> Path:
        """Builds the table, and gives its file. With `lean`, other endings are solved only as far as it reads them."""
        return Path(call_one("solve", self._settings() | {"ending": self.name, "lean": lean}).figures["path"])

    def plan(self, *, lean: bool = False) -> Json:
        """The files that `solve` would make, with estimates of their time, disk and memory. It builds nothing."""
        request = self._settings() | {"ending": self.name, "lean": lean, "plan": True}
        return dict(call_one("solve", request).figures)

    def verify(self, *, all: bool = False) -> Report:
        """Checks every position of the table against its successors; with `all`, the tables that it rests on too."""
        return report(call("verify", self._settings() | {"ending": self.name, "all": all}, text=True))

    def stats(self) -> Json:
        """What `endlore stats --json` prints."""
        return dict(call_one("stats", self._settings() | {"ending": self.name}).figures)

    def features(self) -> pl.DataFrame:
        """Each feature and concept, with its meaning and definition."""
        glossary = call_one("features", self._request(brief=True)).figures
        rows = [entry | {"default": True} for entry in glossary["features"]]
        rows += [entry | {"default": False} for entry in glossary["concepts"]]
        return pl.DataFrame(rows).select("name", "meaning", "definition", "default", "oracle_free")

    def count(self, where: str | None = None, *, turn: Side | None = None, strategy: Players | None = None) -> int:
        """The positions, over the full board, in which a condition holds. It may use a `strategy`'s choices."""
        request = self._request(where=where, turn=turn, limit=0, **self._choices(strategy))
        return int(call_one("find", request).figures["positions"])

    def find(
        self, where: str, *, turn: Side | None = None, limit: int = 100, strategy: Players | None = None
    ) -> list[Position]:
        """One position of each of the first classes in which a condition holds."""
        request = self._request(where=where, turn=turn, limit=limit, **self._choices(strategy))
        return self._positions(call_one("find", request).figures["fens"])

    def _choices(self, strategy: Players | None) -> Json:
        """The part of a request that makes some players' choices into columns and features."""
        if strategy is None:
            return {}
        players = strategy if isinstance(strategy, Sequence) and not isinstance(strategy, str) else [strategy]
        sources = []
        for player in players:
            scores: list[NDArray[np.float64]] = []
            source = self._source(player, scores)
            # A recipe must be whole in itself, so a model's scores or actions go inside it.
            if scores and isinstance(source, dict):
                is_policy = isinstance(player, Policy)
                source |= {"actions": scores[0].astype(int).tolist()} if is_policy else {"scores": scores[0].tolist()}
            sources.append(source)
        return {"strategy": sources}

    def _positions(self, fens: Sequence[str]) -> list[Position]:
        return [Position(each, board=self.board, men=self.men) for each in fens]

    def test(
        self,
        concept: str,
        *,
        claim: str | None = None,
        where: str | None = None,
        turn: Side | None = None,
        baseline: str | None = None,
        examples: int | None = None,
        strategy: Players | None = None,
    ) -> Evidence:
        """Tests on every position whether a `claim` holds wherever a concept does. The default is that White wins."""
        request = self._request(concept=concept, claim=claim, baseline=baseline, examples=examples)
        request |= self._choices(strategy)
        answer = call_one("test", request | {"where": where, "turn": turn}, text=True, warn=True)
        return Evidence(answer.figures, answer.text, self._positions(answer.figures["counterexamples"]))

    def dataset(
        self,
        features: Sequence[str] | None = None,
        *,
        where: str | None = None,
        turn: Side | None = None,
        sample: int | None = None,
        stratify: Literal["depth", "result"] | None = None,
        split: float | str | None = None,
        validation: float | str | None = None,
        split_by: SplitBy | None = None,
        seed: int = 0,
        fen: bool = False,
        optimal: bool = False,
        moves: bool = False,
        invent: bool = False,
        strategy: Players | None = None,
        effort: bool = False,
        source: PathLike | None = None,
        letters: str = "en",
        endings: Sequence[str] = (),
        boards: str | Iterable[str | int] | None = None,
    ) -> Dataset:
        """Rows as `endlore export` writes them, with the same options.

        `split` is what the test holds out, and `validation` the same: a share, taken as `split_by` says; a condition; or
        some endings or boards. The rows of further `endings` follow this one's, and each is taken on all the `boards`.
        `source` is its `--from`: a PGN, EPD or FEN file. A game there that cannot be read gives a warning.
        """
        further = self._choices(strategy) | ({"effort": True} if effort else {})
        if source is not None:
            further |= {"from": os.fspath(source), "letters": letters}
        further |= {"validation": validation, "split_by": split_by, "boards": listed(boards)}
        if not all(isinstance(name, str) for name in endings):
            raise EndloreError("`endings` takes names, such as `KQvK`; all of them have this ending's rules")
        if endings:
            further["ending"] = f"{self.name},{listed(endings)}"
        rows = {"condition": where, "turn": turn, "sample": sample, "stratify": stratify, "seed": seed}
        columns = {"features": _names(features), "split": split, "fen": fen, "optimal": optimal, "moves": moves}
        return Dataset(self._recipe(**rows, **columns, invent=invent, **further))

    def learn(
        self,
        target: str = "result",
        *,
        learner: Literal["auto", "tree", "list", "regression", "sum"] = "auto",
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
        steps: int | None = None,
        budget: float | None = None,
        weight: bool = False,
        seed: int = 0,
        name: str | None = None,
        strategy: Players | None = None,
    ) -> Rules:
        """Learns from every class. With no limit it goes on until it is exact, if the features allow.

        `auto` picks the learner and its features within a `budget` of nominal seconds, as `figures["picked"]` says.
        With `weight`, a class counts for as many positions as it has. With a `name`, `define(rules.lore)` makes the rules a feature.
        """
        request = self._settings() | {"source": self.name, "concept_texts": self.concepts, "target": target}
        request |= {"turn": turn, "where": where, "features": _names(features), "invent": invent}
        request |= {"leaves": leaves, "max_depth": max_depth, "max_size": max_size, "one_sided": one_sided}
        request |= {"learner": learner, "lookahead": lookahead, "steps": steps, "seed": seed, "holdout": holdout}
        request |= {"budget": budget, "weight": "weight" if weight else None}
        request |= self._choices(strategy)
        figures = call_one("learn", request | {"as": name, "unlimited": True, "inline": True}, warn=True).figures
        inline = figures.pop("inline")
        return Rules(figures=figures, **inline)

    def check(self, rules: PathLike | Rules, *, limit: int | None = None) -> Report:
        """Checks learned, saved or shipped rules on every class, and lists up to `limit` errors of each statement."""
        return report(call("check", self._request(rules=written(rules), limit=limit), text=True))

    def induce(
        self,
        *,
        horizon: int | None = None,
        max_size: int | None = None,
        budget: float | None = None,
        steps: int | None = None,
        seed: int = 0,
        features: Sequence[str] | None = None,
        invent: bool = False,
        start: PathLike | Strategy | None = None,
        plain: bool = False,
        max_goals: int | None = None,
        general: bool = False,
        relations: bool = False,
        side: str | None = None,
        where: str | None = None,
        keep: bool = False,
    ) -> Strategy:
        """Searches for a short strategy that is proved everywhere, for `budget` seconds or `steps` trials.

        With `plain`, its goals are diagrams that a person can learn. With `general`, the ending's concepts are withheld.
        With `relations`, a plain method may also say how any two men stand to one another.
        `side="black"` finds a plain defence, and `where` limits a plain method to the positions in which it holds.
        With `keep`, the goals of `start` stay, and others are added after them.
        """
        request = self._request(horizon=horizon, max_size=max_size, budget=budget, steps=steps, seed=seed)
        request |= {"features": _names(features), "invent": invent, "from": written(start) if start else None}
        request |= {"plain": plain, "max_goals": max_goals, "general": general, "relations": relations}
        request |= {"side": side, "start": where, "keep": keep}
        figures = call_one("induce", request | {"lore": True}).figures
        frontier = [(point["horizon"], point["size"]) for point in figures["frontier"]]
        return Strategy(figures["lore"], "induced", frontier, self)

    def mine(
        self,
        output: PathLike,
        *,
        horizon: int | None = None,
        max_size: int | None = None,
        budget: float | None = None,
        steps: int | None = None,
        seed: int = 0,
        features: Sequence[str] | None = None,
        max_goals: int | None = None,
        formulas: bool = False,
        afresh: bool = False,
        no_search: bool = False,
        sample: int | None = None,
    ) -> Mined:
        """Solves, exports, learns rules, finds landmarks and a proved plain method, and writes all into a folder.

        With `formulas`, the goals are general formulas. With `afresh`, no shipped method is taken as a start.
        With `no_search`, no method for the whole ending is sought. With `sample`, so many classes are exported.
        """
        request = self._request(horizon=horizon, max_size=max_size, budget=budget, steps=steps, seed=seed)
        request |= {"output": output, "features": _names(features)}
        request |= {"max_goals": max_goals, "formulas": formulas, "afresh": afresh}
        request |= {"no_search": no_search, "sample": sample}
        answer = call_one("mine", request, text=True, markup=True, warn=True)
        folder = Path(output)
        strategy = Strategy((folder / "strategy.lore").read_text(encoding="utf-8"), "mined", ending=self)
        return Mined(answer.figures, answer.text, answer.ok, folder, strategy, Page(answer.markup or ""))

    def _scores(self, model: Model) -> NDArray[np.float64]:
        rows = self.dataset(model.features, turn="black" if model.side == "white" else "white", fen=model.fen)
        if model.planes is False:
            return _asking.scores_of_frames(model, rows)
        return _asking.scores_of_planes(model, rows.planes(like=None if model.planes is True else model.planes))

    def _source(self, player: Player, scores: list[NDArray[np.float64]]) -> Json | str:
        """A request's entry for a player. A model's scores travel beside the request, so they are added to a list."""
        if isinstance(player, str | os.PathLike | Strategy | Rules):
            return written(player)
        if isinstance(player, Policy):
            scores.append(_asking.actions(player, self.dataset(turn=player.side).planes(like=player.planes)))
            return {"name": player.name, "side": player.side, "actions": []}
        model = player if isinstance(player, Model) else Model(player)
        scores.append(self._scores(model))
        return {"name": model.name, "side": model.side, "scores": []}

    def _play(self, name: str, player: Player, options: Json, *, markup: bool = False) -> list[Answer]:
        scores: list[NDArray[np.float64]] = []
        request = self._request(strategy=self._source(player, scores), **options)
        return call(name, request, scores=scores, text=True, markup=markup)

    def prove(
        self, player: Player, *, start: str | None = None, played: PathLike | None = None, letters: str = "en"
    ) -> Proof:
        """Plays every won position, or those in which `start` holds, against every defence.

        `played` is a PGN file, whose games are counted by whether they reach the start.
        """
        [answer] = self._play("prove", player, {"from": start, "played": played, "letters": letters})
        return Proof(answer.figures, answer.text + "\n")

    def subgoals(self, player: Player) -> Report:
        """Whether each of a strategy's subgoals is sufficient for the win, necessary, both or neither."""
        [answer] = self._play("subgoals", player, {})
        return Report(answer.figures["subgoals"], answer.text, answer.ok)

    def compare(
        self,
        *players: Player,
        position: PositionLike | None = None,
        trees: int = 50,
        played: PathLike | None = None,
        letters: str = "en",
        effort: int | None = None,
        seed: int = 0,
        side: str | None = None,
        start: str | None = None,
    ) -> Comparison:
        """Sets players beside the shortest path, with their lines from a position if one is given.

        `played` is a PGN file, whose winning moves they judge. `effort` is the millions of positions that may be
        counted for each one's effort. Defences are set beside the table, and judge the defender's moves; `side="black"`
        makes players such as `search-3` defend. `start` is a condition that limits the positions.
        """
        scores: list[NDArray[np.float64]] = []
        sources = [self._source(player, scores) for player in players]
        request = self._request(strategies=sources, position=fen(position) if position else None, trees=trees)
        request |= {"played": played, "letters": letters, "effort": effort, "seed": seed, "side": side, "from": start}
        answer = call_one("compare", request, scores=scores, text=True, markup=True, warn=True)
        figures = answer.figures
        return Comparison(figures["strategies"], answer.text + "\n", answer.markup or "", figures.get("played"))

    def advise(self, player: Player, *positions: PositionLike) -> list[Json]:
        """A player's `san`, `uci` and `why` in each position; they are None if it has no move."""
        answers = self._play("advise", player, {"positions": [fen(position) for position in positions]})
        for answer in answers:
            if "error" in answer.figures:
                raise EndloreError(answer.figures["error"])
        return [answer.figures for answer in answers]

    def landmarks(
        self, *, starts: str | None = None, general: bool = False, limit: int = 10, output: PathLike | None = None
    ) -> Landmarks:
        """The patterns where best play crowds together, on lines from the wins in which `starts` holds, or the deep ones.

        With `general`, no concept is used. `output` is a file for the map, `.svg` or `.html`.
        """
        request = self._request(general=general, limit=limit, output=output) | {"from": starts}
        answer = call_one("landmarks", request, text=True, markup=True, warn=True)
        return read_landmarks(answer, self.board, self.men)

    def lesson(self, player: Player, *, played: PathLike | None = None, letters: str = "en") -> Handout:
        """A strategy's stages in plain English, each with a model game. A plain method gets a book's chapter.

        It opens with the commonest mistakes of masters, or of the games in the PGN file `played`.
        """
        [answer] = self._play("lesson", player, {"played": played, "letters": letters}, markup=True)
        return Handout(answer.markup or "", answer.figures, answer.text)

    def worksheet(
        self,
        *,
        kind: str | None = None,
        strategy: PathLike | Strategy | None = None,
        goal: int | None = None,
        count: int = 12,
        seed: int = 0,
    ) -> Handout:
        """Graded exercises with their answers: from the ending, of one `kind` of reason, or for a method's `goal`."""
        request = self._request(kind=kind, goal=goal, count=count, seed=seed)
        request |= {"strategy": written(strategy) if strategy else None}
        answer = call_one("worksheet", request, text=True, markup=True, warn=True)
        return Handout(answer.markup or "", answer.figures, answer.text)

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
        scores: list[NDArray[np.float64]] = []
        request = self._request(position=fen(position), **({"add": add} if add else {"vary": vary}))
        request |= {"strategy": self._source(player, scores)} if player else {"show": show}
        answer = call_one("chart", request, scores=scores, text=True, markup=True)
        return Chart(answer.markup or "", answer.text + "\n", answer.figures["squares"])
