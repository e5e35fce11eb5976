"""Measures the memory that `annotate` takes, on one very long game and on a collection.

    python3 benches/memory.py BINARY TABLE_FOLDER GAMES.pgn

The collection is marked from whichever tables the folder has. It exits 1 if a limit is missed.
"""

import json
import sys
import tempfile
from pathlib import Path

from run import Bench

# Sixteen bytes and four plies, the densest that a game can be written.
SHUFFLE = "Ra2 Kg8 Ra1 Kh8\n"


def long_games(bench: Bench, scratch: Path) -> None:
    peaks = []
    for repeats in (70_000, 700_000):
        game = scratch / "long.pgn"
        game.write_text(f'[FEN "7k/8/8/8/8/8/8/R6K w"]\n{SHUFFLE * repeats}*\n')
        run = bench.run("annotate", str(game), "-o", "/dev/null")
        peaks.append(run.peak_mib)
        line = f"one game of {game.stat().st_size / 1e6:.1f} MB: {run.seconds:.1f} s, {run.peak_mib:.0f} MiB"
        bench.show(line, peaks[-1] <= 11 * peaks[0])


def collection(bench: Bench, games: str) -> None:
    run = bench.run("annotate", games)
    marked = [len(json.loads(line)["moves"]) for line in run.output.splitlines()]
    bench.show(
        f"{len(marked):,} games, {sum(marked):,} moves marked: {run.seconds:.1f} s, {run.peak_mib:.0f} MiB",
        sum(marked) > 0 and run.peak_mib < 1024,
    )


if __name__ == "__main__":
    binary, tables, pgn = sys.argv[1:]
    measurer = Bench(binary, Path(tables))
    with tempfile.TemporaryDirectory() as folder:
        collection(measurer, pgn)
        long_games(measurer, Path(folder))
    sys.exit(int(measurer.missed > 0))
