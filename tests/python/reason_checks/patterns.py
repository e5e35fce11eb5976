"""The shipped patterns, written again. Each takes squares by FEN letter, for the colours of the concept's file."""

from itertools import product

import chess
from chess import square_distance as distance
from chess import square_file as file
from chess import square_rank as rank

from .scene import files_apart, material

RIM = (0, 1, 6, 7)


def images(board):
    """The board with the stronger side as White, in each orientation that keeps the rules."""
    if material(board, chess.BLACK) > material(board, chess.WHITE):
        board = board.mirror()
    flips = [chess.flip_horizontal] + ([] if board.pawns else [chess.flip_vertical, chess.flip_diagonal])
    for chosen in product([False, True], repeat=len(flips)):
        image = board.copy(stack=False)
        for flip in (flip for flip, is_chosen in zip(flips, chosen, strict=True) if is_chosen):
            image.apply_transform(flip)
        yield image


class Men:
    def __init__(self, board):
        self.board = board
        vars(self).update({man.symbol(): square for square, man in board.piece_map().items()})


def philidor(m):
    if hasattr(m, "Q"):
        return (m.K, m.Q, m.k, m.r) == (chess.C6, chess.A5, chess.B8, chess.B7)
    return m.k in range(chess.C8, chess.G8) and m.K == m.k - 16 and m.B == m.k - 24


def second_rank(m):
    if hasattr(m, "Q"):
        return rank(m.k) == 7 and rank(m.r) == 6 and rank(m.K) < 6 and distance(m.k, m.r) == 1
    return rank(m.k) == rank(m.r) == 6 and 0 < file(m.k) < 7 and rank(m.K) < 6 and distance(m.k, m.r) <= 2


def is_safe(m):
    return not m.board.is_attacked_by(chess.WHITE, m.r)


def is_dark(square):
    return (file(square) + rank(square)) % 2 == 0


def is_bridge_finished(m):
    return m.K == m.P - 16 and m.R == m.K - 8 and m.r in range(m.R - 8, -1, -8) and file(m.k) > file(m.P) + 2


def stalemate_defence(m):
    if m.p not in (chess.A2, chess.C2) or m.k not in (chess.B1, chess.B2):
        return False
    if m.p == chess.A2:
        return min(distance(m.K, chess.B3), distance(m.K, chess.C2)) > 2
    return min(distance(m.K, chess.B3), distance(m.K, chess.D2)) > 1


def protected_passed_pawn(m):
    pawns = m.board.pieces(chess.PAWN, chess.WHITE)
    return m.p - 8 in pawns and bool(m.board.attacks(m.p - 8) & pawns)


PATTERNS = {
    "Philidor's position": philidor,
    "Philidor's third-rank": lambda m: (
        rank(m.r) == 5 and max(rank(m.P), rank(m.K)) < 5 and rank(m.k) > 5 and files_apart(m.k, m.P) < 2 and is_safe(m)
    ),
    "Euwe's": lambda m: rank(m.k) == 6 and 0 < file(m.k) < 6 and (m.r, m.K, m.Q) == (m.k - 1, m.k - 16, m.k + 10),
    "Grimmell's": lambda m: m.k in range(chess.A8, chess.F8) and (m.r, m.K, m.Q) == (m.k - 7, m.k - 14, m.k - 21),
    "second-rank": second_rank,
    "the third-rank": lambda m: rank(m.k) == 7 and rank(m.r) == 5 and rank(m.K) < 5,
    "Lucena's position": lambda m: m.P in range(chess.B7, chess.H7) and m.K == m.P + 8 and file(m.k) > file(m.P) + 1,
    "Lucena's bridge": lambda m: (
        m.P in range(chess.B7, chess.H7)
        and distance(m.K, m.P) <= 2
        and rank(m.R) == 3
        and (file(m.P) < file(m.R) < min(file(m.k), file(m.P) + 3) or is_bridge_finished(m))
    ),
    "Vančura's": lambda m: (
        m.P in (chess.A4, chess.A5, chess.A6)
        and m.R in range(m.P + 8, 64, 8)
        and m.k in (chess.G7, chess.H7)
        and rank(m.r) == rank(m.P)
        and m.P in m.board.attacks(m.r)
        and is_safe(m)
    ),
    "back-rank": lambda m: (
        file(m.P) < 2
        and rank(m.P) in (4, 5)
        and rank(m.k) == rank(m.r) == 7
        and files_apart(m.k, m.P) < 2
        and is_safe(m)
    ),
    "second stage": lambda m: (
        rank(m.P) == 5 and rank(m.K) <= 5 and m.k in (m.P + 8, m.P + 16) and rank(m.r) < 2 and is_safe(m)
    ),
    "frontal defence": lambda m: (
        file(m.P) < file(m.R) < file(m.k)
        and m.r in range(m.P + 32, 64, 8)
        and rank(m.K) <= rank(m.P) + 1 <= rank(m.k)
        and is_safe(m)
    ),
    "short-side defence": lambda m: (
        0 < file(m.P) < 4
        and rank(m.P) > 3
        and file(m.P) - file(m.k) in (1, 2)
        and rank(m.k) > 5
        and file(m.r) - file(m.P) > 3
        and is_safe(m)
    ),
    "outflanking": lambda m: (
        file(m.k) == file(m.p) + 1 and file(m.p) - file(m.K) in (1, 2) and rank(m.K) <= rank(m.p) + 2
    ),
    "onto the queening square": lambda m: rank(m.p) == 1 and m.k == m.p - 8,
    "stalemate defence": stalemate_defence,
    "trébuchet": lambda m: m.p == m.P + 8 and 0 < file(m.P) < 7 and (m.K, m.k) == (m.p + 1, m.P - 1),
    "protected passed pawn": protected_passed_pawn,
    "bishop shut in": lambda m: (m.P, m.B) == (chess.B6, chess.A7) and distance(m.k, chess.A8) <= 1,
    "Cochrane's": lambda m: (
        m.board.is_pinned(chess.WHITE, m.B)
        and rank(m.k) == 7
        and rank(m.r) < rank(m.K) < 5
        and file(m.r) == file(m.K)
        and file(m.K) not in RIM
        and files_apart(m.k, m.K) < 2
        and is_safe(m)
    ),
    "far corner": lambda m: file(m.P) < 2 and files_apart(m.k, m.P) > 4 and rank(m.k) < 2,
    "drawing corner": lambda m: file(m.P) == 0 and distance(m.k, chess.A8) <= 1,
    "safe corner": lambda m: distance(m.k, chess.A1) <= 1 and not is_dark(m.b),
    "dangerous corner": lambda m: distance(m.k, chess.A1) <= 1 and is_dark(m.b),
    "bishop's corner": lambda m: distance(m.k, chess.A1) <= 1 and is_dark(m.B),
    "bishop cannot attack": lambda m: distance(m.k, chess.A1) <= 1 and not is_dark(m.B),
    "W manoeuvre": lambda m: (
        not is_dark(m.B) and rank(m.k) == 7 and m.N in (chess.F7, chess.E5, chess.D7, chess.C5, chess.B7)
    ),
    "knight far": lambda m: distance(m.k, m.n) > 2,
    "knight in the corner": lambda m: max(distance(m.k, chess.A1), distance(m.n, chess.A1)) <= 1,
    "Kling and Horwitz": lambda m: (m.n, m.k) == (chess.B2, chess.B3),
}


def pattern(scene):
    [holds] = [holds for words, holds in PATTERNS.items() if words in scene.text]
    try:
        return any(holds(Men(image)) for image in images(scene.board))
    except AttributeError:
        # A man has been taken, so this is another ending.
        return False
