"""Asks a running `endlore probe` for values, which is all that the checks take from the product."""

import json
import subprocess
from dataclasses import dataclass

import chess

RESULTS = {"loss": -1, "draw": 0, "win": 1}


@dataclass(frozen=True)
class Value:
    """A position's result for the side to move, or a move's for the mover: -1, 0 or 1."""

    result: int
    depth: int | None
    optimal: bool = True


class Table:
    def __init__(self, *command):
        line = [*map(str, command), "probe", "--file", "-", "--json", "--quiet"]
        self._process = subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._known = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()

    def _probe(self, board):
        key = board.epd()
        if key not in self._known:
            print(key, file=self._process.stdin, flush=True)
            answer = json.loads(self._process.stdout.readline())
            moves = {
                chess.Move.from_uci(move["uci"]): Value(RESULTS[move["result"]], move["depth"], move["optimal"])
                for move in answer["moves"]
            }
            self._known[key] = Value(RESULTS[answer["result"]], answer["depth"]), moves
        return self._known[key]

    def value(self, board):
        return self._probe(board)[0]

    def moves(self, board):
        """Each legal move's value, best first."""
        return self._probe(board)[1]

    def keeping(self, board, result):
        """The moves that get at least a result."""
        return [move for move, value in self.moves(board).items() if value.result >= result]
