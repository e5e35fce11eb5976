"""Checks that the table alone gives Kling and Horwitz's position as one of KBBvKN's ten busiest landmarks.

Usage: kling_horwitz.py ENDLORE_BINARY
"""

import json
import subprocess
import sys

import chess

# Black's knight and king.
FORTRESSES = {"b2b3", "b2c2", "g2g3", "g2f2", "g7g6", "g7f7", "b7b6", "b7c7"}


def defenders(fen):
    board = chess.Board(fen)
    [knight] = board.pieces(chess.KNIGHT, chess.BLACK)
    return chess.square_name(knight) + chess.square_name(board.king(chess.BLACK))


def main():
    command = [sys.argv[1], "landmarks", "KBBvKN", "--general", "--json", "--quiet"]
    landmarks = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["landmarks"]
    traffic = [landmark["traffic"] for landmark in landmarks[:10] if defenders(landmark["fen"]) in FORTRESSES]
    if not traffic:
        sys.exit("no landmark of KBBvKN is Kling and Horwitz's position")
    print(f"Kling and Horwitz's position has {traffic[0]:.1%} of the traffic")


if __name__ == "__main__":
    main()
