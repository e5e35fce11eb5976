"""Compares depth to mate with Miguel Ballicora's Gaviota tables, on every position of three men.

Usage: python tests/reference/gaviota.py ENDLORE_BINARY FOLDER [--tables DIR]

FOLDER holds `gaviota/`. It needs python-chess, prints a line for each ending, and fails if any differs.
"""

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import chess
import chess.gaviota

# A result, a depth in moves and a depth in plies, as `endlore probe` gives them.
Answer = tuple[str | None, int | None, int | None]


def positions(man: chess.PieceType) -> Iterator[chess.Board]:
    """Every legal position of king and man against king, reachable or not."""
    men = [chess.Piece(chess.KING, chess.WHITE), chess.Piece(chess.KING, chess.BLACK), chess.Piece(man, chess.WHITE)]
    for squares in itertools.permutations(chess.SQUARES, len(men)):
        if man == chess.PAWN and chess.square_rank(squares[-1]) in (0, 7):
            continue
        for turn in chess.COLORS:
            board = chess.Board(None)
            board.set_piece_map(dict(zip(squares, men, strict=True)))
            board.turn = turn
            if not board.was_into_check():
                yield board


def expected(gaviota: chess.gaviota.PythonTablebase, board: chess.Board) -> Answer:
    """Gaviota's answer. It counts plies, signed, and gives 0 for mate as for a draw."""
    plies = gaviota.probe_dtm(board)
    if plies > 0:
        return "win", (plies + 1) // 2, plies
    if plies < 0 or board.is_checkmate():
        return "loss", -plies // 2, -plies
    return "draw", None, None


def probed(binary: Path, tables: Path, fens: Path) -> Iterator[Answer]:
    """Endlore's answer for each line of a file."""
    command = [binary, "probe", "--file", fens, "--json", "--metric", "dtm", "--tables", tables]
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True) as process:
        for line in process.stdout or ():
            answer = json.loads(line)
            yield answer.get("result"), answer.get("depth"), answer.get("plies")
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, process.args)


def main() -> int:
    """Checks each ending, and gives the exit code."""
    parser = argparse.ArgumentParser(description="Compares every three-man depth to mate with Gaviota's.")
    parser.add_argument("binary", type=Path, help="the endlore program")
    parser.add_argument("folder", type=Path, help="the folder that holds gaviota/")
    parser.add_argument("--tables", type=Path, help="where to keep tables (default: a temporary folder)")
    arguments = parser.parse_args()

    failed = False
    with tempfile.TemporaryDirectory() as scratch, chess.gaviota.PythonTablebase() as gaviota:
        gaviota.add_directory(str(arguments.folder / "gaviota"))
        fens = Path(scratch, "positions.fen")
        for man in (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT, chess.PAWN):
            name = f"K{chess.piece_symbol(man).upper()}vK"
            answers = {board.fen(): expected(gaviota, board) for board in positions(man)}
            fens.write_text("".join(f"{fen}\n" for fen in answers), encoding="ascii")
            ours = probed(arguments.binary, arguments.tables or Path(scratch, "tables"), fens)
            wrong = [(fen, answer) for fen, answer in zip(answers, ours, strict=True) if answer != answers[fen]]
            if wrong:
                fen, answer = wrong[0]
                print(f"FAILED gaviota {name}: {len(wrong)} differ; {fen} is {answer}, and Gaviota has {answers[fen]}")
            else:
                print(f"ok     gaviota {name}: all {len(answers)} positions", flush=True)
            failed |= bool(wrong)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
