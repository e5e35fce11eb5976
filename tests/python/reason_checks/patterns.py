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
        and file(m.P) < file(m.R) < min(file(m.k), file(m.P) + 3)
    ),
    "Vančura's": lambda m: (
        m.P in (chess.A5, chess.A6)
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
