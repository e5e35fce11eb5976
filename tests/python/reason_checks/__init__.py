"""Checks the reasons that `why` gives: that each is true, and that it tells the good move from the bad.

It shares no code with the finders. It reads the words as a user does, moves the men with python-chess, and takes from
the product only the table's values.
"""

import re

import chess

from . import board as seen
from . import forced
from .patterns import pattern
from .scene import Scene, is_loose, material, play, safe_checks
from .table import Table

__all__ = ["Table", "verify"]

# These get the result, so no move that gives the result away can have them.
DECISIVE = {"mate", "hanging", "fork", "skewer", "winning_pin", "promotion", "exchange", "man_lost", "stalemate"}
DECISIVE |= {"combination", "under_promotion", "perpetual_check", "fortress", "loses_a_move", "zugzwang"}
CHECKS = seen.CHECKS | forced.CHECKS | {"pattern": pattern, "pin": seen.pinned, "winning_pin": forced.winning_pin}
# The words of a plan, and what it ends in.
AIMS = {
    "key square": seen.key_square,
    "the pawn$|loses the pawn": forced.takes_pawn,
    "in front of the pawn": seen.blockade,
    "zugzwang": forced.decisive_zugzwang,
    "opposition": forced.opposition,
    "off the edge": seen.escape,
    " cut ": seen.cut_off,
    "safely": seen.pawn_advance,
    "shelter": lambda scene: not safe_checks(scene.board),
    "reach (?!a key)": pattern,
}
LONGEST_PLAN = 6


def verify(table, fen, uci, reason):
    """Fails with an AssertionError unless one of a move's reasons is true and discriminates."""
    Claim(table, chess.Board(fen), chess.Move.from_uci(uci), reason).verify()


class Claim:
    def __init__(self, table, position, played, reason):
        self.table = table
        self.position = position
        self.played = played
        self.reason = reason
        self.role = reason["role"]
        self.kind = reason["kind"].removeprefix("missed_")
        self.line = [chess.Move.from_uci(move) for move in reason["line"]]
        self.better = reason["better"] and chess.Move.from_uci(reason["better"])
        self.after = play(position, played)
        values = table.moves(position)
        self.fails = values[played].result < table.value(position).result
        self.best = [move for move, value in values.items() if value.optimal]
        self.failing = [move for move, value in values.items() if value.result < table.value(position).result]
        words = re.sub(r"( \(\S+\)|, starting with \S+)?\.( .*)?$", "", reason["text"].split(" ", 1)[1])
        self.scene = Scene(table, words, reason["side"] == "white", self.after)
        if self.kind == "pin" and re.search("(allows|by) a pin", words):
            self.kind = "winning_pin"

    def verify(self):
        assert self.reason["text"].startswith(self.position.san(self.played) + " ")
        assert self.reason["squares"] and set(self.reason["squares"]) <= set(chess.SQUARE_NAMES)
        play(self.after, *self.line)
        if self.role.startswith("allows"):
            reply = self.table.moves(self.after)[self.line[0]]
            assert reply.result == self.table.value(self.after).result, "the reply is no refutation"
            if self.better:
                self.contrast()
        if self.kind in ("entry", "resource"):
            assert self.better and self.fails
        elif self.kind == "plan" or (self.role == "allows_later" and self.kind not in ("combination", "exchange")):
            self.plan()
        elif self.kind == "nearness" or "more room" in self.scene.text:
            self.measure(seen.nearness if self.kind == "nearness" else seen.room)
        else:
            getattr(self, self.role)(CHECKS[self.kind])

    def with_move(self, move):
        return self.scene.after(self.position, move)

    def makes(self, holds):
        assert holds(self.with_move(self.played)), "false"
        assert self.played not in self.failing
        if self.kind not in DECISIVE:
            assert not any(holds(self.with_move(move)) for move in self.failing), "a failing move has it too"
        self.shown_by(self.position, [self.played, *self.line])

    def keeps(self, holds):
        self.makes(holds)

    def misses(self, holds):
        assert self.better in self.best and holds(self.with_move(self.better)), "false"
        assert self.kind in DECISIVE or not holds(self.with_move(self.played)), "the move has it too"

    def gives_up(self, holds):
        assert holds(self.scene.on(self.position)), "false"
        assert not holds(self.scene.on(self.after)), "the move has it too"

    def concedes(self, holds):
        assert holds(self.with_move(self.played)), "false"
        if self.kind not in DECISIVE:
            assert not any(holds(self.with_move(move)) for move in self.best), "a best move has it too"

    def allows(self, holds):
        assert holds(self.scene.after(self.after, self.line[0])), "false"
        self.shown_by(self.after, self.line)
        for board in (play(self.position, move) for move in self.best if self.kind not in DECISIVE):
            for reply in board.legal_moves:
                if holds(self.scene.after(board, reply)):
                    assert self.is_punished(play(board, reply)), f"{reply} does the same after a best move"

    allows_later = allows

    def is_punished(self, board):
        result = self.table.value(board).result
        is_behind = material(board, board.turn) < material(board, not board.turn)
        if result < (0 if is_behind else 1):
            return False
        afters = (play(board, move) for move in self.table.keeping(board, result))
        offers = (play(after, move).is_stalemate() for after in afters for move in after.generate_legal_captures())
        return forced.gains(self.table, board, forced.LONGEST_TACTIC, result) or any(offers)

    def shown_by(self, start, line):
        """A tactic's line wins what the words say."""
        won = re.search(r"(?:wins?|loses|takes?) the (pawn|knight|bishop|rook|queen)", self.scene.text)
        if self.kind not in DECISIVE or not won:
            return
        before = play(
            start,
            *line[: max(ply for ply in range(0, len(line), 2) if play(start, *line[:ply]).is_capture(line[ply])) + 1],
        )
        lost = material(start, not start.turn) - material(before, not start.turn)
        assert lost >= forced.WORTH[chess.PIECE_NAMES.index(won[1])], "the line does not win it"

    def measure(self, measure):
        """Less is better for the side that it belongs to."""
        start, after = measure(self.scene.on(self.position)), measure(self.scene.on(self.after))
        if self.role == "gives_up":
            assert after > start >= measure(self.with_move(self.best[0]))
        elif self.role == "misses":
            assert measure(self.with_move(self.better)) < min(start, after)
        elif self.role == "allows":
            assert measure(self.scene.after(self.after, self.line[0])) < after
        else:
            assert after < min([start] + [measure(self.with_move(move)) for move in self.failing])

    def plan(self):
        holds = next(holds for words, holds in reversed(AIMS.items()) if re.search(words, self.scene.text))
        if holds is seen.cut_off:
            holds = self.any_cut
        good = self.better if self.role == "misses" else self.played
        others = {"misses": [self.played], "makes": self.failing}.get(self.role, self.best)
        moves = forced.moves_to_force(self.with_move(good), holds, LONGEST_PLAN)
        assert moves, "it cannot be forced"
        if holds != self.any_cut:
            assert not any(forced.moves_to_force(self.with_move(move), holds, moves) for move in others), (
                "forced anyway"
            )

    @staticmethod
    def any_cut(scene):
        """The defence chooses the file."""
        return any(seen.cut_off(Scene(scene.table, f"{file}-file", scene.side, scene.board)) for file in "abcdefgh")

    def contrast(self):
        """What is said of the same reply after the better move."""
        board = play(self.position, self.better)
        reply = self.line[0]
        words = self.reason["text"].split(". After ")[1]
        assert self.better in self.best
        if "is guarded" in words:
            is_lost = not board.is_legal(reply) or self.is_punished(play(board, reply))
            assert is_lost and (
                board.is_attacked_by(not board.turn, reply.to_square)
                or not board.is_legal(reply)
                or is_loose(play(board, reply), reply.to_square)
            )
        elif met := re.search(r"is met by ([^ ,.]+)", words):
            board = play(board, reply)
            assert board.parse_san(met[1]) in self.table.keeping(board, self.table.value(board).result)
            assert self.table.value(play(self.after, reply)).result < self.table.value(board).result
        else:
            assert self.is_punished(play(board, reply)), "the reply runs into nothing"
