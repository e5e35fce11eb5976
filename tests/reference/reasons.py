"""Measures the share of result-changing moves in master games that get a reason, and checks a sample of the reasons.

Usage: reasons.py ENDLORE_BINARY REFERENCE_FOLDER [--check N] [--read N] [--games F.pgn]

It builds the tables of five men that the games reach, which takes some minutes.
"""

import argparse
import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import chess

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
from reason_checks import Table, verify

LEAST_SHARE = 0.8
ORDER = "KQRBNP"


def ending(fen):
    men = fen.split()[0]
    sides = ["".join(letter * men.count(case(letter)) for letter in ORDER) for case in (str.upper, str.lower)]
    return "v".join(sorted(sides, key=lambda side: (-len(side), [ORDER.index(letter) for letter in side])))


def mistakes(binary, games, building):
    line = [binary, "annotate", games, "--json", "--quiet", building]
    output = subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True).stdout
    moves = [move for game in output.splitlines() for move in json.loads(game)["moves"]]
    return [move for move in moves if move["result"] != move["result_before"]]


def report(moves):
    explained = [move for move in moves if move["reasons"]]
    print(f"{len(explained)} of {len(moves)} moves have a reason: {len(explained) / len(moves):.1%}")
    by_ending = Counter(ending(move["fen"]) for move in explained)
    for name, count in Counter(ending(move["fen"]) for move in moves).most_common():
        print(f"  {name}: {by_ending[name]} of {count}, {by_ending[name] / count:.0%}")
    for kind, count in Counter(move["reasons"][0]["kind"].removeprefix("missed_") for move in explained).most_common():
        print(f"  {kind}: {count}, {count / len(moves):.1%}")
    return len(explained) / len(moves)


def check(binary, moves):

    wrong = 0
    with Table(binary) as table:
        for move in moves:
            for reason in move["reasons"]:
                try:
                    verify(table, move["fen"], chess.Board(move["fen"]).parse_san(move["san"]).uci(), reason)
                except AssertionError as error:
                    wrong += 1
                    print(f"WRONG ({error}): {move['fen']}: {reason['text']}")
    print(f"{wrong} wrong among the {sum(len(move['reasons']) for move in moves)} reasons of {len(moves)} moves")
    return wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=Path, help="other games to measure")
    parser.add_argument("--check", type=int, default=300, help="the moves whose reasons are checked")
    parser.add_argument("--read", type=int, default=0, help="the moves whose reasons are printed")
    parser.add_argument("--no-solve", action="store_true", help="leave out the endings that have no table yet")
    options = parser.parse_args()
    games = options.games or options.folder / "games/master-endings.pgn"
    moves = mistakes(options.binary, games, "--no-solve" if options.no_solve else "--solve-missing")
    share = report(moves)
    random.Random(0).shuffle(moves)
    for move in moves[: options.read]:
        reason = move["reasons"][0]["text"] if move["reasons"] else f"{move['san']}: no reason"
        print(f"{move['fen']}; best {' '.join(move['optimal_moves'])}; {reason}")
    return int(check(options.binary, moves[: options.check]) > 0 or share < LEAST_SHARE)


if __name__ == "__main__":
    sys.exit(main())
