"""A check for each kind of reason that needs the table, or a search."""

import re
from functools import cache

import chess

from .board import kings_face
from .scene import WORTH, has_pieces, is_loose, material, on_edge, passed, play, safe_checks

LONGEST_TACTIC = 3


def gains(table, board, moves, result):
    """Whether the side to move forces mate, a capture or a promotion within so many moves, and keeps a result."""
    if result == 1:
        return table.value(board).result == 1 and table.value(board).depth <= moves
    return any(starts_gain(table, board, move, moves, result) for move in table.keeping(board, result))


def starts_gain(table, board, move, moves, result):
    after = play(board, move)
    if move.promotion or board.is_capture(move) or after.is_checkmate():
        return True
    if moves == 1 or after.is_stalemate():
        return False
    if result == 0 and not after.is_check():
        moves = 2
    return all(gains(table, play(after, reply), moves - 1, result) for reply in after.legal_moves)


def is_tactic(scene):
    result = scene.result
    return result >= 0 and starts_gain(scene.table, scene.before, scene.move, LONGEST_TACTIC, result)


def mates(board, moves):
    """The side that has just moved mates within so many more."""
    if board.is_checkmate() or moves == 0 or board.is_stalemate():
        return board.is_checkmate()
    nexts = (play(board, reply) for reply in board.legal_moves)
    return all(any(mates(play(next_, move), moves - 1) for move in next_.legal_moves) for next_ in nexts)


def mate(scene):
    return mates(scene.board, scene.number(r"mate in (\d)") - 1 if "mate in" in scene.text else 0)


def stalemate(scene):
    if "offer" not in scene.text:
        return scene.board.is_stalemate()
    return any(play(scene.board, move).is_stalemate() for move in scene.board.generate_legal_captures())


def hanging(scene):
    victim = scene.before.piece_type_at(scene.move.to_square) or chess.PAWN
    return scene.before.is_capture(scene.move) and chess.PIECE_NAMES[victim] in scene.text and scene.result >= 0


def targets(scene):
    return scene.board.attacks(scene.move.to_square) & scene.board.occupied_co[not scene.side]


def fork(scene):
    return len(targets(scene)) > 1 and is_tactic(scene)


def skewer(scene):
    square = scene.move.to_square
    others = chess.SquareSet(scene.board.occupied_co[not scene.side])
    behind = any(scene.other_king in chess.SquareSet(chess.between(square, other)) for other in others)
    return scene.other_king in targets(scene) and behind and is_tactic(scene)


def winning_pin(scene):
    return any(scene.board.is_pinned(not scene.side, square) for square in targets(scene)) and is_tactic(scene)


def promotion(scene):
    return bool(scene.before.pieces(chess.PAWN, scene.side)) and is_tactic(scene)


def under_promotion(scene):
    values = scene.table.moves(scene.before)
    queening = chess.Move(scene.move.from_square, scene.move.to_square, chess.QUEEN)
    return scene.move.promotion is not None and values[queening].result < values[scene.move].result


def exchange(scene):
    wanted = 1 if " won " in scene.text else -1 if " lost " in scene.text else 0
    if scene.result != wanted:
        return False
    return scene.before.is_capture(scene.move) or is_tactic(scene) or ("come out" in scene.text and combination(scene))


def would_rather_pass(table, board):
    turned = passed(board)
    if turned is None or not any(board.legal_moves) or not any(turned.legal_moves):
        return False
    moving, other = table.value(board), table.value(turned)
    return -other.result > moving.result or (moving.result == -1 and other.depth > moving.depth)


def zugzwang(scene):
    return would_rather_pass(scene.table, scene.board)


def decisive_zugzwang(scene):
    return zugzwang(scene) and scene.table.value(passed(scene.board)).result < scene.result


def opposition(scene):
    if has_pieces(scene.board, scene.side):
        beyond = scene.other_king + (scene.other_king - scene.king) // 2
        is_at_bay = not (0 <= beyond < 64 and chess.square_distance(beyond, scene.other_king) == 1)
        return scene.moves_king and kings_face(scene) and is_at_bay
    return kings_face(scene) and zugzwang(scene)


def loses_a_move(scene):
    boards = [scene.board]
    for _ in range(2 * scene.number(r"in (\d) moves") - 2):
        boards = [
            play(board, move) for board in boards for move, value in scene.table.moves(board).items() if value.optimal
        ]
    return passed(scene.before).epd() in (board.epd() for board in boards)


def combination(scene):
    """Some line of best play is forcing in the way that is said, up to a tactic."""
    table = scene.table

    def is_forcing(before, move):
        after = play(before, move)
        if "of checks" in scene.text:
            return after.is_check()
        if "of threats" in scene.text or "come out" in scene.text:
            again = passed(after)
            if again is None or gains(table, again, 1, 0) or would_rather_pass(table, after):
                return True
        return "of threats" not in scene.text and before.piece_type_at(move.from_square) in (chess.KING, chess.PAWN)

    def optimal(board):
        return [move for move, value in table.moves(board).items() if value.optimal]

    def goes_on(before, move):
        if table.moves(before)[move].depth < 2:
            return True
        nexts = (play(before, move, reply) for reply in optimal(play(before, move)))
        return is_forcing(before, move) and any(goes_on(next_, own) for next_ in nexts for own in optimal(next_))

    return scene.result == 1 and goes_on(scene.before, scene.move)


def perpetual_check(scene):
    """Drops the positions from which the checks cannot go on, until none is left to drop."""
    table = scene.table
    options = {}
    waiting = [play(scene.board, reply) for reply in scene.board.legal_moves]
    roots = [board.epd() for board in waiting]

    def good():
        holding = set(options)
        while failing := {key for key in holding if not any(replies <= holding for replies in options[key])}:
            holding -= failing
        return holding

    while waiting:
        board = waiting.pop(0)
        if board.epd() in options:
            continue
        moves = table.keeping(board, 0)
        is_saved = board.is_stalemate() or any(board.is_capture(move) for move in moves)
        is_saved |= not any(board.gives_check(move) for move in moves) and gains(table, board, LONGEST_TACTIC, 0)
        options[board.epd()] = [set()] if is_saved and "escape" in scene.text else []
        for move in moves if not is_saved else []:
            if board.gives_check(move):
                nexts = [play(board, move, reply) for reply in play(board, move).legal_moves]
                options[board.epd()].append({next_.epd() for next_ in nexts})
                waiting += nexts
        if len(options).bit_count() == 1 and good() >= set(roots):
            break
    return scene.board.is_check() and good() >= set(roots)


def fortress(scene):
    for square in chess.SQUARES:
        board = scene.board.copy(stack=False)
        king = board.remove_piece_at(scene.other_king)
        if board.piece_at(square):
            continue
        board.set_piece_at(square, king)
        board.turn = scene.side
        board.ep_square = None
        if not board.was_into_check() and scene.table.value(board).result < 0:
            return False
    has_footing = on_edge(scene.king) or scene.board.pieces(chess.PAWN, scene.side)
    return bool(has_footing) and material(scene.board, scene.side) < material(scene.board, not scene.side)


def parry(scene):
    threatened = passed(scene.before).parse_san(re.search(r"threat of (\S+?)\.?(?: |$)", scene.text)[1])
    is_real = starts_gain(scene.table, passed(scene.before), threatened, 1, 0)
    if not scene.board.is_legal(threatened):
        return is_real
    wanted = 0 if scene.table.value(scene.before).result == 1 else 1
    still_gains = starts_gain(scene.table, scene.board, threatened, 1, 0)
    return is_real and not (still_gains and scene.table.moves(scene.board)[threatened].result >= wanted)


def takes_pawn(scene):
    victim = scene.before.piece_type_at(scene.move.to_square)
    is_pawn = victim == chess.PAWN or scene.before.is_en_passant(scene.move)
    return is_pawn and not is_loose(scene.board, scene.move.to_square)


def moves_to_force(scene, holds, most):
    """The fewest moves in which a side forces something, keeping his result. One check by the other side is free."""
    table = scene.table
    result = scene.result
    only_checks = "shelter" in scene.text

    def wins_a_piece(board):
        return any(
            WORTH.get(board.piece_type_at(move.to_square), 0) > 1 for move in table.keeping(board, max(result, 0))
        )

    @cache
    def own_turn(fen, moves, free):
        board = chess.Board(fen)
        keeping = table.keeping(board, result)
        if any(holds(scene.after(board, move)) for move in keeping):
            return True
        quiet = [move for move in keeping if not move.promotion and not board.is_capture(move)]
        return moves > 1 and any(other_turn(play(board, move), moves - 1, free) for move in quiet)

    def other_turn(board, moves, free):
        replies = safe_checks(board) if only_checks else table.moves(board)
        tried = False
        for next_ in (play(board, reply) for reply in replies):
            if not wins_a_piece(next_):
                spite = int(free and next_.is_check() and not only_checks)
                tried = own_turn(next_.epd(), moves + spite, free - spite)
                if not tried:
                    return False
        return tried

    for moves in range(1, most + 1):
        if (
            own_turn(scene.board.epd(), moves, 1)
            if scene.board.turn == scene.side
            else other_turn(scene.board, moves, 1)
        ):
            return moves
    return None


CHECKS = {
    check.__name__: check
    for check in (
        *(mate, stalemate, hanging, fork, skewer, promotion, under_promotion, exchange, zugzwang, opposition),
        *(loses_a_move, combination, perpetual_check, fortress, parry),
    )
} | {"man_lost": is_tactic}
