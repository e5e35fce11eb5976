"""What calls give back. Each prints as text, and draws itself in Jupyter."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Literal

import polars as pl

from ._bridge import Json, PathLike, inline_frame
from ._native import EndloreError


def figure(svg: str, caption: str = "", width: int = 260) -> str:
    return (
        f'<div style="width:{width}px;display:inline-block;vertical-align:top;margin:4px">{svg}{escape(caption)}</div>'
    )


@dataclass(frozen=True, repr=False)
class Chart:
    """A depthchart. Each of `squares` has `square`, `text`, `number` and `fen`."""

    svg: str
    text: str
    squares: list[Json]

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return figure(self.svg, self.text.splitlines()[0], 320)


@dataclass(frozen=True, repr=False)
class Page:
    """A whole HTML page."""

    html: str

    def save(self, path: PathLike) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        return inline_frame(self.html)


@dataclass(frozen=True, repr=False)
class Handout(Page):
    """A lesson or a worksheet, as a page. `figures` is what the command prints with `--json`."""

    figures: Json
    text: str

    @property
    def pgn(self) -> str:
        """The same as PGN, which lichess imports as a study."""
        return str(self.figures["pgn"])

    def save(self, path: PathLike) -> None:
        """Writes the study if the name ends in `.pgn`, and otherwise the page."""
        is_study = Path(path).suffix.lower() == ".pgn"
        Path(path).write_text(self.pgn if is_study else self.html, encoding="utf-8")

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Proof:
    """What a strategy achieves. `figures` is what `endlore prove --json` prints."""

    figures: Json
    text: str

    @property
    def won(self) -> int:
        return int(self.figures["won"])

    @property
    def proved(self) -> int:
        return int(self.figures["proved"])

    @property
    def is_complete(self) -> bool:
        return self.proved == self.won

    def __repr__(self) -> str:
        return self.text


def _single_values(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if not isinstance(value, list | dict)}


@dataclass(frozen=True, repr=False)
class Comparison:
    """Players side by side. `entries` is what `endlore compare --json` prints, the shortest path first.

    `games` is what it prints of the file of real games, if there is one.
    """

    entries: list[Json]
    text: str
    svg: str
    games: Json | None = None

    def frame(self) -> pl.DataFrame:
        """A row for each player, with the figures that are single values, and its mean `effort`."""
        rows = [_single_values(entry) | {"effort": (entry["effort"] or {}).get("mean")} for entry in self.entries]
        return pl.DataFrame(rows).drop("sampled", "costs", strict=False)

    def costs(self, by: Literal["goal", "depth", "king_square"] = "goal") -> pl.DataFrame:
        """A row for each strategy and goal, depth or square: its `positions` there, and the `depth_lost` in them all."""
        rows = []
        for entry in self.entries:
            costs = (entry["costs"] or {}).get(f"by_{by}", {})
            if isinstance(costs, dict):
                costs = [{"name": int(depth), **cost} for depth, cost in costs.items()]
            rows += [{"player": entry["name"], **cost} for cost in costs]
        return pl.DataFrame(rows).rename({"name": by}, strict=False)

    def played(self, by: Literal["rating", "depth"] | None = None) -> pl.DataFrame:
        """A row for each player's `agreement` with the real moves, or for each band of them; `low` to `high` is 95%."""
        if self.games is None:
            raise EndloreError("no games were given; give `played` to `compare`")
        players = [(entry["name"], entry["played"]) for entry in self.entries if "played" in entry]
        players[1:1] = [(f"shortest path by {other['metric']}", other) for other in self.games["other_metrics"]]
        rows = []
        for name, played in players:
            for figures in played[f"by_{by}"] if by else [played]:
                low, high = figures["interval"] or [None, None]
                kept = {
                    key: figures[key] for key in ("band", "moves", "games", "agreement", "chance") if key in figures
                }
                rows.append({"player": name, **kept, "low": low, "high": high})
        return pl.DataFrame(rows, infer_schema_length=None)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.text)}</pre>{self.svg}"


@dataclass(frozen=True, repr=False)
class Rules:
    """Learned rules. `lore` is a file that loads again, and `figures` is what `endlore learn --json` prints."""

    lore: str
    figures: Json
    summary: str
    rules: list[Json]

    def save(self, path: PathLike) -> None:
        Path(path).write_text(self.lore, encoding="utf-8")

    def __repr__(self) -> str:
        return "\n".join([*(rule["words"] for rule in self.rules), self.summary])

    def _repr_html_(self) -> str:
        drawn = [rule for rule in self.rules if rule["svg"]]
        cards = "".join(figure(rule["svg"], f"{rule['words']} ({rule['rows']:,} rows)", 200) for rule in drawn)
        return f"<p>{escape(self.summary)}</p>{cards or f'<pre>{escape(self.lore)}</pre>'}"
