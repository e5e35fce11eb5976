"""python-chess, Stockfish and Chromium as users of what Endlore makes, and it of them."""

import io
import os
import shutil
import sys

import chess
import chess.engine
import chess.pgn
import pytest
from playwright.sync_api import sync_playwright

import endlore


def program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if not found and os.environ.get("ENDLORE_SKIP_NOTHING"):
        pytest.fail(f"{name} is not installed")
    return found or pytest.skip(f"{name} is not installed")


def test_python_chess_reads_annotated_games():
    text = '[White "a \\"quoted\\" name"]\n[FEN "7k/8/8/8/8/8/8/R6K w - - 0 1"]\n1. Ra7 {own} (1. Rg1 Kh7) Kg8 2. Kg2 *'
    for annotated in endlore.annotate(text) + endlore.annotate("krkb-studies"):
        game = chess.pgn.read_game(io.StringIO(annotated["pgn"]))
        assert not game.errors and "win in" in game.next().comments[-1]
        assert [node.san() for node in game.mainline()] == [move["san"] for move in annotated["moves"]]


@pytest.mark.parametrize(("options", "most"), [([], 9), (["--strategy", "krk-bratko"], 33)])
def test_python_chess_is_mated_through_uci(options, most):
    board = chess.Board("7k/8/8/8/8/8/8/R6K w")
    with chess.engine.SimpleEngine.popen_uci([sys.executable, "-m", "endlore", "uci", *options], timeout=60) as engine:
        while not board.is_game_over():
            board.push(engine.play(board, chess.engine.Limit(time=1)).move)
    assert board.result() == "1-0" and board.fullmove_number <= most


def test_stockfish_is_sampled_and_never_called_proved(command):
    engine = command("compare", "KQvK", f"uci:{program('stockfish')}", "--games=4", "--movetime=100")["strategies"][1]
    assert engine["proved"] is None and engine["sampled"]["games"] == 4
    assert set(engine["sampled"]["failures"]) <= {"no_progress"} and engine["optimal_move_rate"] > 0


def test_the_report_works_offline_at_desk_and_phone_widths(command, tmp_path):
    (tmp_path / "own.lore").write_text('feature far "<img src=x onerror=alert(1)>" = distance(R, k) > 3')
    command("mine", "KRvK", "-o", "out", "--steps=300", "--concepts=own.lore")
    with sync_playwright() as driver, driver.chromium.launch(executable_path=program("chromium")) as browser:
        for width in (1280, 375):
            page, troubles = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
            for event in ("pageerror", "dialog", "requestfailed"):
                page.on(event, lambda trouble, troubles=troubles: troubles.append(trouble))
            page.goto((tmp_path / "out/report.html").as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert "<img src=x" in page.text_content("body")
            game = page.locator(".game:not([data-last])").first
            before = game.inner_html()
            game.get_by_role("button", name="next").click()
            assert game.inner_html() != before and not troubles
