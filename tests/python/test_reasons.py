"""Every reason that is given in many seeded positions goes through a check that shares no code with its finder."""

import json
import random
import subprocess
import sys

import chess
import pytest
from reason_checks import Table, verify

PROGRAM = [sys.executable, "-m", "endlore"]
ENDINGS = ["KPk", "KRk", "KPkp", "KPPk", "KRkp", "KQkp", "KQkr", "KRkb", "KRkn", "KBPk", "KNkp", "KQkq"]
POSITIONS_EACH = 6
# Positions for the kinds that random ones seldom have.
CHOSEN = {
    "5K2/7r/4k3/8/6N1/8/8/8 b": {"zugzwang", "fork", "hanging"},
    "1k6/1r6/2K5/Q7/8/8/8/8 w": {"loses_a_move", "skewer", "exchange"},
    "1k6/1r6/2K5/Q7/8/8/8/8 b": {"mate", "pin"},
    "8/2P5/8/8/3r4/8/2K5/k7 w": {"under_promotion", "stalemate"},
    "8/8/4k3/8/8/4K3/4P3/8 w": {"opposition"},
    "7K/8/k1P5/7p/8/8/8/8 w": {"approach"},
    "4K3/8/6k1/8/6p1/8/8/1R6 w": {"shouldering", "cut_off"},
    "8/8/8/4k3/6P1/7K/8/8 b": {"key_square"},
    "8/8/8/8/P3k3/8/8/K7 b": {"pawn_square"},
    "8/8/8/7p/P7/6k1/8/K7 w": {"race"},
    "8/5k2/7P/8/8/3B4/8/K7 b": {"fortress"},
    "5k2/6r1/4Q3/8/8/8/8/7K b": {"perpetual_check"},
}


def random_position(men, chosen):
    """The men stand near one another, where there is something to say."""
    while True:
        board = chess.Board.empty()
        centre = chosen.randrange(64)
        near = [square for square in chess.SQUARES if chess.square_distance(square, centre) <= 3]
        for letter, square in zip(men, chosen.sample(near, len(men)), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.turn = chosen.random() < 0.5
        if board.is_valid() and any(board.legal_moves):
            return (board.mirror() if chosen.random() < 0.5 else board).fen()


def why(fens, *options):
    line = [*PROGRAM, "why", "--file", "-", "--json", "--quiet", *map(str, options)]
    output = subprocess.run(line, input="\n".join(fens), stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(answer) for answer in output.splitlines()]


def reasons(answers):
    return [
        (answer["fen"], move, reason) for answer in answers for move in answer["moves"] for reason in move["reasons"]
    ]


def verified_kinds(table, fens):
    kinds = set()
    faults = []
    for fen, move, reason in reasons(why(fens)):
        kinds.add(reason["kind"].removeprefix("missed_"))
        try:
            verify(table, fen, move["uci"], reason)
        except AssertionError as error:
            faults.append(f"{fen}: {reason['text']} ({error})")
    assert not faults, "\n".join(faults)
    return kinds


@pytest.fixture(scope="module")
def table():
    with Table(*PROGRAM) as table:
        yield table


@pytest.mark.parametrize("men", ENDINGS)
def test_reasons_in_random_positions_are_true_and_discriminate(table, men):
    chosen = random.Random(men)
    assert verified_kinds(table, [random_position(men, chosen) for _ in range(POSITIONS_EACH)])


@pytest.mark.parametrize("fen", CHOSEN)
def test_each_kind_is_found_where_a_book_finds_it(table, fen):
    assert verified_kinds(table, [fen]) >= CHOSEN[fen]


def test_the_checks_refuse_a_false_reason_and_an_idle_one(table):
    [(fen, move, reason), *_] = reasons(why(["7k/8/8/8/8/8/8/R6K w"]))
    verify(table, fen, move["uci"], reason)
    with pytest.raises(AssertionError, match="false"):
        verify(table, fen, move["uci"], reason | {"text": reason["text"].replace("g-file", "f-file")})
    # Ke4 wins. But Kd4 and Kf4, which only draw, are as near to e8.
    idle = {"kind": "approach", "text": "Ke4 heads for the queening square e8 with the king.", "line": []}
    with pytest.raises(AssertionError, match="has it too"):
        verify(table, "8/8/4k3/8/8/4PK2/8/8 w", "f3e4", reason | idle)


def test_a_users_concept_and_a_strategys_goal_hold_where_they_are_named(tmp_path):
    (tmp_path / "mine.lore").write_text('ending KRvK\ndefine close "close" = distance(K, k) == 2')
    (tmp_path / "method.lore").write_text('ending KRvK\nhorizon 3\ngoal "close" distance(K, k) == 2')
    chosen = random.Random(0)
    fens = [random_position("KRk", chosen) for _ in range(30)]
    for kind, options in [
        ("pattern", ["--concepts", tmp_path / "mine.lore"]),
        ("goal", ["--strategy", tmp_path / "method.lore"]),
    ]:
        named = [found for found in reasons(why(fens, *options)) if found[2]["kind"] == kind]
        assert named
        for fen, move, reason in named:
            board = chess.Board(fen)
            for uci in [move["uci"], *reason["line"]][: {"gives_up": 0, "allows": 2}.get(reason["role"], 1)]:
                board.push_uci(uci)
            assert chess.square_distance(board.king(chess.WHITE), board.king(chess.BLACK)) == 2


def test_a_landmark_is_a_reason(command):
    [landmark] = [found for found in command("landmarks", "KQvKR")["landmarks"] if found["name"] == "philidor"]
    answer = command("why", "1k6/1r6/2K5/8/8/8/8/Q7 w", "Qa5", "--landmarks")
    board = chess.Board(answer["fen"])
    board.push_san("Qa5")
    assert board.epd() == chess.Board(landmark["fen"]).epd()
    assert "landmark" in [reason["kind"] for reason in answer["moves"][0]["reasons"]]
