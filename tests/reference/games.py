"""Checks reading and annotating against other people's games, Roycroft's table, and Syzygy files.

Usage: games.py ENDLORE_BINARY REFERENCE_FOLDER
"""

import csv
import io
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import chess
import chess.pgn
import chess.syzygy
import polars as pl

BINARY, FOLDER = sys.argv[1], Path(sys.argv[2])


def run(*arguments):
    return subprocess.run([BINARY, *map(str, arguments), "--quiet"], capture_output=True, text=True, check=False).stdout


def lines(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").splitlines()]


def tree(node):
    return [(child.move.uci(), tree(child)) for child in node.variations]


def games(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def pinter_bronstein():
    [game] = lines("annotate", FOLDER / "games/pinter-bronstein-1977.pgn")
    with (FOLDER / "games/pinter-bronstein-depths.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["depth_after_black"]]
    black = {move["number"]: move for move in game["moves"] if move["side"] == "black"}
    assert [black[int(row["move"])]["depth"] for row in rows] == [int(row["depth_after_black"]) for row in rows]
    assert (len(rows), game["white"]["optimal"], game["black"]["optimal"]) == (49, 36, 26)
    assert len(black[95]["optimal_moves"]) == 12 and black[115]["optimal_moves"] == ["Be4"]


def files():
    """What we write has the moves and variations that python-chess finds in the file."""
    sys.setrecursionlimit(10_000)
    for path in sorted([*FOLDER.glob("games/*.pgn"), *FOLDER.glob("messy/*.pgn")]):
        assert not [game for game in lines("annotate", path) if "error" in game], path
        ours, theirs = games(run("annotate", path)), games(path.read_text(encoding="utf-8-sig", errors="replace"))
        assert ours and not [game.errors for game in ours if game.errors], path
        ours, theirs = ([tree(game) for game in each if game.variations] for each in (ours, theirs))
        # python-chess does not nest comments.
        assert ours == ([[("e2e4", [])]] if path.name == "nested-comment.pgn" else theirs), path
        print(f"{path.name}: {len(ours)} games with moves")
    path = FOLDER / "messy/endgame-dm-4.epd"
    mates = [int(mate) for mate in re.findall(r"dm (-?\d+)", path.read_text())]
    probes = lines("probe", "--file", path, "--metric=dtm")
    assert [{"win": 1, "loss": -1, "draw": 0}[own["result"]] * (own["depth"] or 0) for own in probes] == mates


def edge_cases(scratch):
    expected = {
        "pgn-bom-crlf": [["Ra8#"]],
        "pgn-blank-line-among-tags": [["Ra8#"]],
        "pgn-no-blank-line-between-games": [["Ra8#"], ["Ra8#"]],
        "pgn-null-move": [["Rb1", "--", "Rb8#"]],
        "pgn-foreign-piece-letter": [["Na3"]],
    }
    for kind, text, _ in (line.split("\t") for line in (FOLDER / "edge-cases.tsv").read_text().splitlines()):
        if kind.startswith("pgn-"):
            (scratch / "case.pgn").write_bytes(text.encode().decode("unicode_escape").encode())
            found = [game["moves"] for game in lines("annotate", scratch / "case.pgn")]
            assert [[move["san"] for move in moves] for moves in found] == expected.pop(kind), kind
            assert all((move["result"] is None) == (move["san"] == "--") for move in found[0]), kind
    assert not expected


def syzygy(scratch):
    options = ["--syzygy", FOLDER / "syzygy", "--no-solve", "--tables", scratch / "none"]
    with chess.syzygy.open_tablebase(FOLDER / "syzygy") as tables:
        for ending in ("KBBvKN", "KPvKP", "KRvKP"):
            run("export", ending, "--sample=300", "--fen", "-o", scratch / "rows.parquet", *options)
            rows = pl.read_parquet(scratch / "rows.parquet")
            (scratch / "fens").write_text("\n".join(rows["fen"]))
            probes = lines("probe", "--file", scratch / "fens", *options)
            assert rows.height == 300
            for row, probe in zip(rows.iter_rows(named=True), probes, strict=True):
                value = tables.probe_wdl(chess.Board(row["fen"]))
                assert row["result"] == probe["result"] == ["draw", "win", "loss"][(value > 0) - (value < 0)], row
                assert probe["metric"] == "dtz" and row["depth"] == probe["depth"], row
    path = FOLDER / "games/pinter-bronstein-1977.pgn"
    [theirs], [ours] = lines("annotate", path, *options), lines("annotate", path)
    for one, other in zip(theirs["moves"], ours["moves"], strict=True):
        assert one["result"] == other["result"] and abs(one["depth"] - other["depth"]) <= one.get("uncertain", 0), one


def agreeing(scratch, fens, *rule):
    """Compares each position and move that Syzygy files settle with our own tables, and counts those positions."""
    (scratch / "fens").write_text("\n".join(fens))
    theirs = lines("probe", "--file", scratch / "fens", "--syzygy", FOLDER / "syzygy", *rule)
    ours = lines("probe", "--file", scratch / "fens", "--metric=dtz", *rule)
    for one, other in zip(theirs, ours, strict=True):
        assert one.get("uncertain") or (one["result"], one["plies"]) == (other["result"], other["plies"]), one
        assert one["result"] in ("draw", other["result"]), one
        values = {move["uci"]: (move["result"], move["depth"]) for move in other["moves"]}
        for move in one["moves"]:
            assert move.get("uncertain") or (move["result"], move["depth"]) == values[move["uci"]], (one["fen"], move)
    return sum(not one.get("uncertain") for one in theirs)


def rounding(scratch):
    """Every depth from Syzygy files that is not marked as uncertain is exactly our own table's."""
    options = ["--syzygy", FOLDER / "syzygy"]
    for ending in ["KBNvK", "KQvKR", "KQRvK", "KRvKB", "KRvKP", "KPvKP"]:
        run("export", ending, "--sample=100", *options, "-o", scratch / "sample.parquet")
        rows = pl.read_parquet(scratch / "sample.parquet")
        settled = agreeing(scratch, rows["fen"])
        # With the clock at which a win is just in time, and at which it is just too late.
        wins = rows.filter(pl.col("plies") > 0).select("fen", "plies").rows()[:25]
        late = [f"{fen.rsplit(' ', 2)[0]} {limit - plies} 1" for fen, plies in wins for limit in (100, 101)]
        print(f"{ending}: {settled} of 100 depths settled; {agreeing(scratch, late, '--rule50')} of {len(late)} late")
        assert settled >= 90, ending
    assert lines("probe", "8/8/8/8/8/8/8/k1K1NB2 w", *options)[0]["depth"] == 2
    assert lines("study", "krkb-studies", *options)[0]["length"] == 11
    [late] = lines("probe", "5b2/8/8/8/2K1k3/8/8/6R1 w - - 96 1", "--rule50", *options)
    assert late["result"] == "draw", late


def incomplete_files(scratch):
    """A missing or cut Syzygy file is named, and each mark says where it is from."""
    folder = scratch / "syzygy"
    folder.mkdir()
    results = (FOLDER / "syzygy/KRvKB.rtbw").read_bytes()
    command = [BINARY, "annotate", "krkb-studies", "--syzygy", folder, "--json", "--quiet"]
    (folder / "KRvKB.rtbw").write_bytes(results)
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "KRvKB.rtbz" in done.stderr and '"source":"endlore"' in done.stdout, done.stderr
    (folder / "KRvKB.rtbw").write_bytes(results[:1000])
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2 and "KRvKB.rtbw is cut short" in done.stderr, done.stderr


def marks():
    """In an ending with phases too, a worse move never gets a milder mark."""
    [game] = lines("annotate", FOLDER / "games/timman-speelman-1992.pgn")
    kept = [move for move in game["moves"] if move["depth_lost"] is not None and not move.get("best_for_mate")]
    counts = [move["question_marks"] for move in sorted(kept, key=lambda move: move["depth_lost"])]
    assert counts == sorted(counts) and any("phases_lost" in move for move in kept), counts
    # In Lucena's position the line to mate gives no man away.
    [line] = games(run("probe", "1K1k4/1P6/8/8/8/8/r7/2R5 w", "--pgn"))
    assert line.end().board().is_checkmate() and line.end().board().occupied_co[chess.WHITE].bit_count() == 3


def learning(scratch):
    [figures] = lines("learn", FOLDER / "kr-vs-kp.data", "--exact", "--folds=10")
    assert figures["rows"] == 3196 and figures["held_out"]["errors"] <= 31, figures["held_out"]
    [figures] = lines("learn", FOLDER / "krkopt.data", "--holdout=0.2")
    assert figures["held_out"]["errors"] <= 0.09 * figures["held_out"]["rows"], figures["held_out"]["errors"]
    run("export", "KRvK", "--turn=black", "-o", scratch / "krk.data")
    ours, theirs = (sorted(path.read_text().split()) for path in (scratch / "krk.data", FOLDER / "krkopt.data"))
    assert ours == theirs


if __name__ == "__main__":
    run("solve", "KBBvKN")
    with tempfile.TemporaryDirectory() as folder:
        pinter_bronstein()
        files()
        marks()
        for check in (edge_cases, syzygy, rounding, incomplete_files, learning):
            check(Path(folder))
    print("games, Syzygy files and datasets: all agree")
