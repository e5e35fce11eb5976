"""A check for each kind of reason that can be seen on the board."""

import re

import chess
from chess import square_distance as distance
from chess import square_file, square_rank

from .scene import (
    ahead,
    files_apart,
    has_pieces,
    is_loose,
    material,
    on_edge,
    passed,
    path,
    play,
    ranks_apart,
    safe_checks,
)

PIECES = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)
LINE_PIECES = (chess.ROOK, chess.QUEEN)
RANK = r"(\d)\w\w rank"


def all_pawns(scene):
    return scene.own_pawns() + scene.other_pawns()


def kings_face(scene):
    near, far = sorted([files_apart(scene.king, scene.other_king), ranks_apart(scene.king, scene.other_king)])
    if "diagonal" in scene.text:
        return near == far == 2
    return near == 0 and far in ((4, 6) if "distant" in scene.text else (2,))


def key_square(scene):
    def is_key(pawn):
        to_go = len(path(scene.board, pawn))
        lead = ahead(scene.board, pawn, scene.king)
        if square_file(pawn) in (0, 7):
            return files_apart(pawn, scene.king) == 1 and lead >= to_go - 1
        return files_apart(pawn, scene.king) <= 1 and lead in {1: (0, 1), 2: (1, 2), 3: (1, 2)}.get(to_go, (2,))

    return any(map(is_key, scene.own_pawns()))


def moves_to_promote(board, pawn):
    return min(len(path(board, pawn)), 5)


def is_caught(board, pawn):
    chaser = not board.color_at(pawn)
    return distance(board.king(chaser), path(board, pawn)[-1]) - (board.turn == chaser) <= moves_to_promote(board, pawn)


def runs(board, pawn):
    return not is_caught(board, pawn) and not any(board.piece_at(square) for square in path(board, pawn))


def pawn_square(scene):
    if "outside" in scene.text:
        is_alone = not has_pieces(scene.board, not scene.side)
        return is_alone and any(runs(scene.board, pawn) for pawn in scene.own_pawns())
    return any(is_caught(scene.board, pawn) for pawn in scene.other_pawns())


def race(scene):
    own, other = (
        [moves_to_promote(scene.board, pawn) for pawn in pawns if runs(scene.board, pawn)]
        for pawns in (scene.own_pawns(), scene.other_pawns())
    )
    lead = 1 if "one tempo" in scene.text else scene.number(r"(\d) tempi")
    return bool(own and other) and min(other) - min(own) >= lead


def shouldering(scene):
    board = scene.board
    steps = [move.to_square for move in board.legal_moves if move.from_square == scene.other_king]
    barred = board.attacks(scene.king) & board.attacks(scene.other_king)

    def is_kept_from(pawn):
        apart = distance(scene.other_king, pawn)
        nearer = [square for square in chess.SQUARES if distance(square, pawn) < apart]
        return apart > 1 and any(square in nearer for square in barred) and not any(step in nearer for step in steps)

    return scene.moves_king and not board.is_check() and any(map(is_kept_from, chess.SquareSet(board.pawns)))


def blockade(scene):
    if "king" in scene.text:
        return any(scene.king in path(scene.board, pawn) for pawn in scene.other_pawns())
    return any(path(scene.board, pawn)[0] in scene.safe_pieces(*PIECES) for pawn in scene.other_pawns())


def pawn_guard(scene):
    squares = [square for pawn in scene.other_pawns() for square in path(scene.board, pawn)]
    minors = scene.safe_pieces(chess.KNIGHT, chess.BISHOP)
    return any(square in sight(scene, man) for man in minors for square in squares)


def sight(scene, man):
    """What a man attacks, through the other side's king."""
    board = scene.board.copy(stack=False)
    board.remove_piece_at(scene.other_king)
    return board.attacks(man)


def escort(scene):
    leads = any(
        files_apart(pawn, scene.king) <= 1 and ahead(scene.board, pawn, scene.king) in (1, 2)
        for pawn in scene.own_pawns()
    )
    return leads and square_rank(scene.king) + 1 == scene.number(RANK)


def short_side(scene):
    def is_short(pawn):
        towards_edge = (square_file(scene.king) - square_file(pawn)) * (1 if square_file(pawn) > 3 else -1)
        return towards_edge in (1, 2) and distance(scene.king, path(scene.board, pawn)[-1]) <= 2

    return any(map(is_short, scene.other_pawns()))


def approach(scene):
    named = re.search(r"square (\w\d)", scene.text)
    ends = [path(scene.board, pawn)[-1] for pawn in all_pawns(scene)]
    targets = [chess.parse_square(named[1])] if named else ends
    nears = all(end in ends and distance(scene.king, end) < distance(scene.move.from_square, end) for end in targets)
    return scene.moves_king and nears and bool(named or (scene.own_pawns() and scene.other_pawns()))


def pawn_advance(scene):
    square = scene.move.to_square
    has_arrived = square in scene.own_pawns() and square_rank(square) + 1 == scene.number(RANK)
    return has_arrived and not is_loose(scene.board, square)


def cut_off(scene):
    file = re.search(r"(\w)-file", scene.text)
    across, along = (square_file, square_rank) if file else (square_rank, square_file)
    line = chess.FILE_NAMES.index(file[1]) if file else scene.number(RANK) - 1
    king = scene.other_king
    crossings = [square for square in chess.SQUARES if across(square) == line and abs(along(square) - along(king)) < 2]
    is_sealed = any(
        across(man) == line and all(square == man or square in sight(scene, man) for square in crossings)
        for man in scene.safe_pieces(*LINE_PIECES)
    )
    if not scene.board.pawns:
        return is_sealed and across(king) - line == (1 if line > 3 else -1)
    targets = [path(scene.board, pawn)[0] for pawn in scene.own_pawns() if file or ahead(scene.board, pawn, king) <= 0]
    targets += [path(scene.board, pawn)[-1] for pawn in scene.other_pawns()]
    return is_sealed and any((across(target) - line) * (across(king) - line) < 0 for target in targets)


def behind_pawn(scene):
    return any(
        files_apart(man, pawn) == 0 and ahead(scene.board, pawn, man) < 0 and pawn in scene.board.attacks(man)
        for man in scene.safe_pieces(*LINE_PIECES)
        for pawn in all_pawns(scene)
    )


def checking_distance(scene):
    def has_room(man, pawn):
        if "front" in scene.text:
            return files_apart(man, pawn) <= 1 and ahead(scene.board, pawn, man) > 3
        sides = (square_file(man) - square_file(pawn)) * (square_file(scene.king) - square_file(pawn))
        return files_apart(man, pawn) > 3 and sides <= 0 and len(path(scene.board, pawn)) <= 3

    return any(has_room(man, pawn) for man in scene.safe_pieces(*LINE_PIECES) for pawn in scene.other_pawns())


def pinned(scene):
    board = scene.board
    return any(
        board.is_pinned(not scene.side, victim) and man in board.pin(not scene.side, victim)
        for man in scene.safe_pieces(*PIECES)
        for victim in board.attacks(man) & board.occupied_co[not scene.side] & ~board.kings
        if man not in board.attacks(victim)
    )


def is_safe_check(scene):
    return scene.board.is_check() and not is_loose(scene.board, scene.move.to_square)


def checks(scene):
    square = scene.move.to_square
    lead = (square_rank(square) - square_rank(scene.other_king)) * (-1 if scene.side else 1)
    on_file = files_apart(square, scene.other_king) == 0
    directions = {"the side": lead == 0, "the front": on_file and lead > 0, "behind": on_file and lead < 0}
    return is_safe_check(scene) and all(holds for name, holds in directions.items() if name in scene.text)


def cross_check(scene):
    return scene.before.is_check() and is_safe_check(scene)


def drives_away(scene):
    king = scene.other_king
    targets = [path(scene.board, pawn)[-1] for pawn in all_pawns(scene)] if scene.board.pawns else [scene.king]
    replies = list(scene.board.legal_moves)

    def all_retreat(end):
        return all(move.from_square == king and distance(move.to_square, end) > distance(king, end) for move in replies)

    return is_safe_check(scene) and bool(replies) and any(map(all_retreat, targets))


def shelter(scene):
    return has_pieces(scene.board, not scene.side) and not scene.board.is_check() and not safe_checks(scene.board)


def escape(scene):
    return scene.moves_king and on_edge(scene.move.from_square) and not on_edge(scene.king)


def centralisation(scene):
    return any(queen in chess.SquareSet(chess.BB_CENTER) for queen in scene.safe_pieces(chess.QUEEN))


def room(scene):
    closed = chess.SquareSet(scene.board.occupied)
    for man in chess.SquareSet(scene.board.occupied_co[scene.side]):
        closed |= sight(scene, man)
    reached = {scene.other_king}
    while (
        steps := {step for square in reached for step in chess.SquareSet(chess.BB_KING_ATTACKS[square]) - closed}
        - reached
    ):
        reached |= steps
    return len(reached)


def confinement(scene):
    return room(scene) <= scene.number(r"to (\d+) square")


def threat(scene):
    again = passed(scene.board)
    if again is None or is_loose(scene.board, scene.move.to_square):
        return False
    if "mate" in scene.text:
        return any(play(again, move).is_checkmate() for move in again.legal_moves)
    is_ahead = material(again, scene.side) > material(again, not scene.side)
    moves = scene.table.keeping(again, int(is_ahead))
    if "promote" in scene.text:
        return any(move.promotion for move in moves)
    victim = chess.PIECE_NAMES.index(re.search(r"(?:win|attacking) the (\w+)", scene.text)[1])
    captures = [move for move in moves if again.piece_type_at(move.to_square) == victim]
    if victim in LINE_PIECES:
        captures = [move for move in captures if move.from_square == scene.king]
    return any(move.from_square == scene.move.to_square for move in captures)


def nearness(scene):
    """The distance itself, since the words only compare it."""
    if "cross-checks" in scene.text:
        return min(files_apart(scene.king, scene.other_king), ranks_apart(scene.king, scene.other_king))
    [pawn] = scene.other_pawns()
    return -chess.square_manhattan_distance(
        scene.king, path(scene.board, pawn)[-1] // 8 * 8 + 7 * (square_file(pawn) > 3)
    )


CHECKS = {
    check.__name__: check
    for check in (
        *(key_square, pawn_square, race, shouldering, blockade, pawn_guard, escort, short_side, approach, pawn_advance),
        *(cut_off, behind_pawn, checking_distance, checks, cross_check, drives_away, shelter, escape, centralisation),
        *(confinement, threat),
    )
}
