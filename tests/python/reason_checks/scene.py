"""What a reason speaks of, and some things that any player sees."""

import re
from dataclasses import dataclass

import chess

from .table import Table

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 0}


@dataclass
class Scene:
    """`side` is said to have something on `board`. If a move of his brought it about, that is `move`, from `before`."""

    table: Table
    text: str
    side: chess.Color
    board: chess.Board
    before: chess.Board | None = None
    move: chess.Move | None = None

    def after(self, before, move):
        """The same words, said of another move."""
        return Scene(self.table, self.text, self.side, play(before, move), before, move)

    def on(self, board):
        return Scene(self.table, self.text, self.side, board)

    @property
    def king(self):
        return self.board.king(self.side)

    @property
    def other_king(self):
        return self.board.king(not self.side)

    @property
    def moves_king(self):
        return self.move.to_square == self.king

    @property
    def result(self):
        value = self.table.value(self.board).result
        return value if self.board.turn == self.side else -value

    def number(self, pattern):
        return int(re.search(pattern, self.text)[1])

    def own_pawns(self):
        return passed_pawns(self.board, self.side)

    def other_pawns(self):
        return passed_pawns(self.board, not self.side)

    def safe_pieces(self, *kinds):
        squares = [square for kind in kinds for square in self.board.pieces(kind, self.side)]
        return [square for square in squares if not is_loose(self.board, square)]


def play(board, *moves):
    board = board.copy(stack=False)
    for move in moves:
        assert board.is_legal(move), f"{move} is illegal in {board.fen()}"
        board.push(move)
    return board


def passed(board):
    """The other side to move, unless the side to move is in check."""
    if board.is_check():
        return None
    board = board.copy(stack=False)
    board.push(chess.Move.null())
    return board


def material(board, side):
    return sum(WORTH[man.piece_type] for man in board.piece_map().values() if man.color == side)


def has_pieces(board, side):
    return bool(board.occupied_co[side] & ~board.pawns & ~board.kings)


def is_loose(board, square):
    man = board.piece_at(square)
    attackers = [board.piece_type_at(attacker) for attacker in board.attackers(not man.color, square)]
    by_lesser = any(0 < WORTH[kind] < WORTH[man.piece_type] for kind in attackers)
    behind_king = chess.BB_SQUARES[board.king(not man.color)]
    return by_lesser or (bool(attackers) and not board.attackers_mask(man.color, square, board.occupied & ~behind_king))


def safe_checks(board):
    checks = [move for move in board.legal_moves if board.gives_check(move)]
    return [move for move in checks if not is_loose(play(board, move), move.to_square)]


def files_apart(one, other):
    return abs(chess.square_file(one) - chess.square_file(other))


def ranks_apart(one, other):
    return abs(chess.square_rank(one) - chess.square_rank(other))


def ahead(board, pawn, square):
    """The ranks by which a square is nearer to promotion than a pawn."""
    return (chess.square_rank(square) - chess.square_rank(pawn)) * (1 if board.color_at(pawn) else -1)


def path(board, pawn):
    return list(range(pawn + 8, 64, 8) if board.color_at(pawn) else range(pawn - 8, -1, -8))


def passed_pawns(board, side):
    others = board.pieces(chess.PAWN, not side)
    return [
        pawn
        for pawn in board.pieces(chess.PAWN, side)
        if not any(files_apart(pawn, other) <= 1 and ahead(board, pawn, other) > 0 for other in others)
    ]


def on_edge(square):
    return chess.square_file(square) in (0, 7) or chess.square_rank(square) in (0, 7)
