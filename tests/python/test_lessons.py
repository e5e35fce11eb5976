"""Lessons and worksheets, against the command and python-chess."""

import io

import chess
import chess.pgn

import endlore

METHOD = """lore 2
ending KRvK
horizon 3
goal "Box {him} in" safe(3) seek least distance(K, R), least room(k), greatest corner(K)
"""
BLUNDER = """[White "Ann"]
[Black "Bo"]
[FEN "8/8/4k3/8/8/4K3/4P3/8 w - - 0 1"]

1. Kd2 Kd5 *
"""


def chapters(pgn):
    stream = io.StringIO(pgn)
    games = list(iter(lambda: chess.pgn.read_game(stream), None))
    assert not [error for game in games for error in game.errors]
    return games


def test_a_lesson_is_a_page_and_a_study(command, tmp_path):
    (tmp_path / "method.lore").write_text(METHOD)
    lesson = endlore.Ending("KRvK").lesson(tmp_path / "method.lore")
    assert lesson.figures == command("lesson", "method.lore")
    lesson.save(tmp_path / "study.pgn")
    goal, finish = chapters((tmp_path / "study.pgn").read_text())
    assert goal.headers["ChapterName"] == "Goal 1: Box {him} in"
    line = lesson.figures["method"]["main"][0]["line"]
    assert [move.uci() for move in goal.mainline_moves()][: len(line)] == [ply["uci"] for ply in line]
    assert goal.arrows()[0].head == chess.Move.from_uci(line[0]["uci"]).to_square
    assert finish.end().board().is_checkmate()


def test_worksheets_come_from_an_ending_or_from_games(command):
    sheet = endlore.Ending("KPvK").worksheet(kind="opposition", count=3, seed=2)
    assert sheet.figures == command("worksheet", "KPvK", "--kind=opposition", "--count=3", "--seed=2")
    assert [game.board().fen() for game in chapters(sheet.pgn)] == [each["fen"] for each in sheet.figures["exercises"]]
    [own] = endlore.worksheet(BLUNDER, player="ann", count=1).figures["exercises"]
    assert "Ke4" in own["right"] and own["wrong"].startswith("The game went Kd2")
