"""Counts how often imperfect defenders lose drawn positions to `endlore uci`, and to an earlier build of it.

    python3 benches/traps.py [--binary target/release/endlore] [--earlier BINARY] [--ending KRPvKR] [--games 100]

Starts are random drawn positions with Black to move and nothing to capture. A game is lost at the first move that the
table says loses, and is held by an exchange, stalemate, repetition, or lasting 50 moves. It needs python-chess.
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import chess

MOVES = 50
DEFENDERS = {
    "search-3": "search 3",
    "fallible-90": "oracle dtc skill 90",
    "look-ahead-3": "horizon 1 goal safe(3, black)",
}
# A search holds an evaluation of every position, which is too much with five men.
DEFENDERS_BY_ENDING = {"KRvKB": list(DEFENDERS), "KRPvKR": ["fallible-90", "look-ahead-3"]}


@dataclass
class Answer:
    move: chess.Move
    is_winning: bool


class Engine:
    """One process of `endlore uci`."""

    def __init__(self, binary: str, *options: str) -> None:
        command = [binary, "uci", "--metric", "dtc", *options]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, board: chess.Board) -> Answer:
        assert self.process.stdin and self.process.stdout
        moves = " ".join(move.uci() for move in board.move_stack)
        print(f"position fen {board.root().fen()} moves {moves}\ngo", file=self.process.stdin, flush=True)
        score = None
        for line in self.process.stdout:
            words = line.split()
            if "score" in words:
                score = int(words[words.index("score") + 2])
            if words[0] == "bestmove":
                assert score is not None, f"no table has {board.fen()}"
                return Answer(chess.Move.from_uci(words[1]), score > 0)
        raise RuntimeError("the engine has died")

    def close(self) -> None:
        self.process.communicate("quit\n")


def random_position(ending: str, chance: random.Random) -> chess.Board:
    white, black = ending.split("v")
    symbols = white + black.lower()
    while True:
        board = chess.Board(None)
        board.turn = chess.BLACK
        for symbol, square in zip(symbols, chance.sample(chess.SQUARES, len(symbols)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(symbol))
        if board.is_valid() and not board.is_game_over() and not any(board.generate_legal_captures()):
            return board


def drawn_starts(binary: str, ending: str, games: int, seed: int) -> list[str]:
    chance = random.Random(seed)
    starts: list[str] = []
    while len(starts) < games:
        fens = "\n".join(random_position(ending, chance).fen() for _ in range(games))
        command = [binary, "probe", "--file", "-", "--json"]
        lines = subprocess.run(command, input=fens, capture_output=True, text=True, check=True).stdout.splitlines()
        starts += [probed["fen"] for probed in map(json.loads, lines) if probed["result"] == "draw"]
    return starts[:games]


def play(start: str, attacker: Engine, defender: Engine) -> tuple[str, int]:
    """How the game ends, and the attacker's moves."""
    board = chess.Board(start)
    men = len(board.piece_map())
    for moves in range(MOVES):
        board.push(defender.ask(board).move)
        if board.is_game_over() or board.is_repetition():
            return "ended", moves
        answer = attacker.ask(board)
        if answer.is_winning:
            return "lost", moves + 1
        board.push(answer.move)
        assert not board.is_checkmate()
        if len(board.piece_map()) < men or board.is_game_over() or board.is_repetition():
            return "ended", moves + 1
    return "lasted", MOVES


def report(title: str, starts: list[str], attacker: Engine, defender: Engine) -> None:
    began = time.perf_counter()
    games = [play(start, attacker, defender) for start in starts]
    ends = [end for end, _ in games]
    moves = sum(moves for _, moves in games)
    print(
        f"{title}: lost {ends.count('lost')}, ended early {ends.count('ended')}, lasted {ends.count('lasted')}"
        f" of {len(games)}; {moves} moves in {time.perf_counter() - began:.1f} s",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", default="target/release/endlore")
    parser.add_argument("--earlier", help="a build whose attacker is measured too")
    parser.add_argument("--ending", choices=DEFENDERS_BY_ENDING, action="append")
    parser.add_argument("--defender", choices=DEFENDERS, action="append")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    attackers = {"this build": Engine(options.binary)}
    if options.earlier:
        attackers["earlier"] = Engine(options.earlier)
    with tempfile.TemporaryDirectory() as folder:
        for ending in options.ending or DEFENDERS_BY_ENDING:
            starts = drawn_starts(options.binary, ending, options.games, options.seed)
            for name in options.defender or DEFENDERS_BY_ENDING[ending]:
                strategy = Path(folder, f"{name}.lore")
                strategy.write_text(f"ending {ending}\nside black\n{DEFENDERS[name]}\n")
                defender = Engine(options.binary, "--strategy", str(strategy))
                for build, attacker in attackers.items():
                    report(f"{ending}, {name} against {build}", starts, attacker, defender)
                defender.close()
    for attacker in attackers.values():
        attacker.close()


if __name__ == "__main__":
    main()
