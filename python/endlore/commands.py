"""The commands that are about no one ending, and a way to run any command by its name."""

import os
from collections.abc import Iterable, Mapping, Sequence

from ._bridge import Answer, Json, Metric, PathLike, call, call_one, listed, settings
from .positions import PositionLike, fen, is_text
from .reports import Report
from .results import Handout


def run(command: str, /, **options: object) -> list[Answer]:
    """Runs any command, and gives each of its responses.

    The options are its arguments and flags in snake case, as in `run("find", ending="KRvK", where="draw", epd=True)`.
    """
    return call(command, options, text=True, markup=True, warn=True)


def report(answers: Sequence[Answer]) -> Report:
    """One report of a command that responds once for each thing that it checks."""
    entries = [answer.figures for answer in answers]
    text = "\n".join(answer.text for answer in answers).rstrip()
    return Report(entries, text, all(answer.ok for answer in answers))


def study(
    source: PathLike | PositionLike,
    *,
    stipulation: str | None = None,
    letters: str = "en",
    metric: Metric = "dtc",
    rule50: bool = False,
    board: str = "8x8",
    men: Mapping[str, str] | None = None,
    tables: PathLike | None = None,
    syzygy: PathLike | None = None,
    solve_missing: bool = False,
) -> Report:
    """Checks the studies of a PGN file or text, a shipped collection such as `krkb-studies`, or one position.

    A `stipulation` is `win`, `win in N`, `draw` or `#N`. A study that cannot be read is `{"error": ...}`.
    """
    given = os.fspath(source) if isinstance(source, os.PathLike) else fen(source)
    is_pgn_text = is_text(given) and given.lstrip().startswith("[")
    request = settings(metric=metric, rule50=rule50, board=board, men=men, tables=tables, solve_missing=solve_missing)
    request |= {"text" if is_pgn_text else "source": given}
    request |= {"stipulation": stipulation, "letters": letters, "syzygy": syzygy}
    return report(call("study", request, text=True, warn=True))


def worksheet(
    games: PathLike,
    *,
    player: str | None = None,
    ending: str | None = None,
    kind: str | None = None,
    count: int = 12,
    seed: int = 0,
    letters: str = "en",
    metric: Metric = "dtc",
    rule50: bool = False,
    tables: PathLike | None = None,
    solve_missing: bool = False,
) -> Handout:
    """Graded exercises from the mistakes in a PGN file or text, by everyone or by one `player`."""
    request = settings(metric=metric, rule50=rule50, tables=tables, solve_missing=solve_missing)
    request |= {"text" if is_text(games) else "games": games, "player": player, "letters": letters}
    request |= {"ending": ending, "kind": kind, "count": count, "seed": seed}
    answer = call_one("worksheet", request, text=True, markup=True, warn=True)
    return Handout(answer.markup or "", answer.figures, answer.text)


def survey(
    ending: str,
    output: PathLike,
    *,
    boards: str | Iterable[str | int] | None = None,
    family: str | Iterable[str] | None = None,
    leapers: int | None = None,
    longest_leap: int | None = None,
    discard: bool = False,
    metric: Metric = "dtc",
    rule50: bool = False,
    men: Mapping[str, str] | None = None,
    tables: PathLike | None = None,
) -> Report:
    """Runs an ending over `boards`, such as `"4..8"` or `[6, "8x10"]`, and keeps the results in the folder `output`.

    X in the ending stands for each man of a `family` in Betza notation, or for each man made of so many `leapers`.
    """
    request = settings(metric=metric, rule50=rule50, men=men, tables=tables)
    request |= {"ending": ending, "output": output, "discard": discard, "boards": listed(boards)}
    request |= {"men": listed(family), "leapers": leapers, "longest_leap": longest_leap}
    answer = call_one("survey", request, text=True, markup=True)
    return Report(answer.figures, answer.text, answer.ok, answer.markup or "")


def tables(folder: PathLike | None = None) -> Report:
    """The cached tables and checkpoints, each with its `file`, `ending`, `bytes` and what it `holds`."""
    answer = call_one("tables", {"tables": folder}, text=True)
    return Report(answer.figures["tables"], answer.text, answer.ok)


def remove_tables(*names: str, all: bool = False, board: str | None = None, folder: PathLike | None = None) -> Report:
    """Removes the tables of some endings, some files by name, or `all`; on one board or on every one."""
    request: Json = {"action": {"remove": {"names": names, "all": all}}, "board": board, "tables": folder}
    answer = call_one("tables", request, text=True)
    return Report(answer.figures["removed"], answer.text, answer.ok)
