"""Compares exported Black-to-move KRvK with UCI's krkopt.data, class for class.

Usage: krkopt.py ENDLORE_BINARY REFERENCE_FOLDER
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

WORDS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"


def canonical(men):
    """The least image of (file, rank) pairs, as square numbers."""
    flips = [[(f ^ across, r ^ up) for f, r in men] for across in (0, 7) for up in (0, 7)]
    return min(
        image for pairs in flips for image in (tuple(8 * r + f for f, r in pairs), tuple(8 * f + r for f, r in pairs))
    )


def main():
    binary, folder = sys.argv[1:]
    expected = {}
    with (Path(folder) / "krkopt.data").open() as lines:
        for *fields, label in filter(None, csv.reader(lines)):
            king, rook, enemy = ((ord(fields[at]) - ord("a"), int(fields[at + 1]) - 1) for at in (0, 2, 4))
            expected[canonical([king, enemy, rook])] = (
                ("draw", None) if label == "draw" else ("loss", WORDS.split().index(label))
            )
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "krk.parquet"
        subprocess.run([binary, "export", "KRvK", "-o", path, "--tables", scratch, "--quiet"], check=True)
        rows = pl.read_parquet(path).filter(pl.col("turn") == "black")
    columns = rows.select("white_king", "black_king", "white_rook", "result", "depth")
    found = {row[:3]: row[3:] for row in columns.iter_rows()}
    differing = [men for men in expected.keys() | found.keys() if expected.get(men) != found.get(men)]
    print(f"krkopt: {len(expected)} classes, {rows.height} exported rows, {len(differing)} differ")
    return int(bool(differing) or not rows.height == len(expected) == 28_056)


if __name__ == "__main__":
    sys.exit(main())
