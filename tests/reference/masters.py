"""Sets the shipped methods beside masters' moves, and prints the tables that docs/results.md has on that.

Usage: masters.py ENDLORE_BINARY REFERENCE_FOLDER [ENDING[=METHOD,METHOD...]]... [--effort M] [--keep FOLDER]
       [--into docs/results.md]

As a check, it counts each player's agreement and chance a second time, from the rows of `export --from --moves`.
"""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path

import polars as pl

METHODS = {
    "KRvK": ["krk-plain-3", "krk-capablanca", "krk-bratko", "krk-huberman", "krk-induced"],
    "KQvK": ["kqk-plain-2", "kqk-staged", "kqk-induced"],
    "KPvK": ["kpk-plain-3", "kpk-promotion", "kpk-induced"],
    "KBBvK": ["kbbk-staged", "kbbk-induced"],
    "KBNvK": ["kbnk-plain-6", "kbnk-staged", "kbnk-induced"],
    "KQvKR": ["kqkr-plain-8", "kqkr-induced"],
    "KRvKB": ["krkb-plain-6", "krkb-induced"],
    "KRvKN": ["krkn-plain-10", "krkn-induced"],
    "KBBvKN": ["kbbkn-plain-16", "kbbkn-induced"],
}
# An ending with less than this in the file is left out.
FEWEST_MOVES = 100
FEWEST_GAMES = 10


class Study:
    def __init__(self, binary, games, folder, effort):
        self.binary = binary
        self.games = games
        self.folder = folder
        self.effort = effort

    def run(self, *arguments):
        line = [self.binary, *map(str, arguments), "--json", "--quiet"]
        return subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True).stdout

    def rows(self, ending, *options):
        """The rows of the winning side's moves."""
        path = self.folder / "rows.parquet"
        self.run("export", ending, "--from", self.games, "--turn=white", "--features=in_check", "-o", path, *options)
        return pl.read_parquet(path).filter(pl.col("result") == "win", pl.col("played_move").is_not_null())

    def compare(self, ending, methods):
        """What `compare` prints, from the folder if it has been run there before."""
        path = self.folder / f"{ending}.json"
        if not path.exists():
            options = ["--played", self.games, "--trees=0", "--effort", self.effort]
            path.write_text(self.run("compare", ending, *methods, *options))
            self.check(ending, methods[0], json.loads(path.read_text())["strategies"])
        return json.loads(path.read_text())

    def check(self, ending, method, entries):
        rows = self.rows(ending, "--moves", "--strategy", method)
        for entry, allowed in zip(entries[:2], [pl.col("optimal"), pl.col("allowed")], strict=True):
            positions = rows.group_by("game", "move_number").agg(
                agreement=(allowed & pl.col("played")).any(),
                chance=allowed.filter(pl.col("move_result") == "win").mean(),
            )
            assert positions.height == entry["played"]["moves"], entry["name"]
            for figure in ("agreement", "chance"):
                assert abs(positions[figure].mean() - entry["played"][figure]) < 1e-9, (entry["name"], figure)


def share(value):
    return "" if value is None else f"{100 * value:.0f}%"


def within(estimate, written):
    if estimate is None:
        return ""
    interval = estimate["interval"]
    return written(estimate["mean"]) + (f" ({written(interval[0])} to {written(interval[1])})" if interval else "")


def points(estimate):
    return within(estimate, lambda value: f"{100 * value:+.1f}")


def percentage(estimate):
    return within(estimate, lambda value: f"{100 * value:.0f}")


def beside_chance(figures):
    return f"{share(figures['agreement'])}, {share(figures['chance'])}" if figures["moves"] else ""


def table(headings, rows):
    first, *others = ("| " + " | ".join(map(str, row)) + " |\n" for row in [headings, *rows])
    return first + "|---" * len(headings) + "|\n" + "".join(others)


def replace_table(page, new):
    """Puts a table in the place of the one with the same headings."""
    headings = re.escape(new.splitlines()[0])
    page, count = re.subn(rf"{headings}\n(\|.*\n)*", lambda _: new, page)
    assert count == 1, headings
    return page


def name(entry):
    return entry["name"] if entry["name"] == "shortest path" else f"`{Path(entry['name']).stem}`"


def players(comparison):
    """Each player's name and figures. A metric is left out where it allows just what `dtc` does."""
    shortest, *methods = comparison["strategies"]
    yield "`dtc`", shortest["played"]
    for other in comparison["played"]["other_metrics"]:
        if other["chance"] != shortest["played"]["chance"]:
            yield f"`{other['metric']}`", other
    for method in methods:
        yield name(method), method["played"]


def agreement_rows(comparison):
    games = comparison["played"]
    heading = f"{comparison['ending']}: {games['moves']:,} moves, {games['games']:,} games"
    for player, played in players(comparison):
        agreement = percentage({"mean": played["agreement"], "interval": played["interval"]})
        lead = "" if player == "`dtc`" else points(played["lead"])
        parted = played["parted"]
        sides = [parted["moves"] or "", beside_chance(parted), beside_chance(parted["shortest"])]
        yield [heading, player, agreement, share(played["chance"]), lead, *sides]
        heading = ""


def effort_rows(comparison):
    heading = comparison["ending"]
    for entry in comparison["strategies"]:
        played = entry["played"]
        test = played["least_effort"]
        reach = f", to depth {test['stopped_at_depth']}" if test["stopped_at_depth"] else ""
        easier = [f"{test['moves']:,}{reach}", percentage(test["easier"]), percentage(test["same_aim"]["easier"])]
        yield [heading, name(entry), beside_chance(played["equal_depth"]), *easier]
        heading = ""


def band_rows(comparison, key):
    """Points above chance, for the shortest path and the first method."""
    shortest, method = (entry["played"][key] for entry in comparison["strategies"][:2])
    for by_shortest, by_method in zip(shortest, method, strict=True):
        if by_shortest["moves"] >= FEWEST_MOVES and by_shortest["games"] >= FEWEST_GAMES:
            figures = [points(band["above_chance"]) for band in (by_shortest, by_method)]
            yield [name(comparison["strategies"][1]), by_shortest["band"], f"{by_shortest['moves']:,}", *figures]


def bargain_rows(comparison):
    shortest, *methods = comparison["strategies"]
    for entry in methods:
        effort = entry["effort"]
        counted = f"{effort['classes']:,} sampled" if effort["sampled"] else "all"
        games = [f"{player['mean_game']:.1f}" for player in (entry, shortest)]
        efforts = [f"{player['effort']['mean']:,.0f}" for player in (entry, shortest)]
        saving = within(effort["saving"], lambda value: f"{value:,.{1 if value < 10 else 0}f}")
        yield [name(entry), *games, *efforts, saving, counted]


def tables(comparisons):
    def rows(make, *arguments):
        return [row for comparison in comparisons for row in make(comparison, *arguments)]

    headings = ["Method", "Mean game", "Shortest path's", "Mean effort", "Shortest path's", "Times less", "Classes"]
    yield table(headings, rows(bargain_rows))
    headings = ["Ending", "Player", "Agreement, %", "Chance", "Lead over `dtc`, points"]
    yield table(
        [*headings, "Moves where they part", "Its move, and chance", "`dtc`'s, and chance"], rows(agreement_rows)
    )
    headings = ["Ending", "Player", "Allowed among equals, and chance", "Moves with rivals", "Played the easier, %"]
    yield table([*headings, "With the same aim, %"], rows(effort_rows))
    for band in ("Rating", "Depth"):
        headings = ["Method", band, "Moves", "`dtc`, points above chance", "The method"]
        yield table(headings, rows(band_rows, f"by_{band.lower()}"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("reference", type=Path)
    parser.add_argument("endings", nargs="*", default=list(METHODS))
    parser.add_argument("--effort", type=int, default=20, help="as for `endlore compare`")
    parser.add_argument("--keep", type=Path, help="a folder for each ending's JSON; what is there is not run again")
    parser.add_argument("--into", type=Path, help="a page whose tables are replaced by these")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        study = Study(options.binary, options.reference / "games/master-endings.pgn", folder, options.effort)
        comparisons = []
        for choice in options.endings:
            ending, _, named = choice.partition("=")
            if not (folder / f"{ending}.json").exists():
                rows = study.rows(ending)
                games = rows["game"].n_unique()
                if rows.height < FEWEST_MOVES or games < FEWEST_GAMES:
                    print(f"{ending} is left out: {rows.height} moves in {games} games")
                    continue
            comparisons.append(study.compare(ending, named.split(",") if named else METHODS[ending]))
        for each in tables(comparisons):
            print(f"\n{each}", end="")
            if options.into:
                options.into.write_text(replace_table(options.into.read_text(), each))


if __name__ == "__main__":
    main()
