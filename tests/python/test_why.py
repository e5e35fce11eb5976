import chess
import pytest

import endlore

STEINITZ = "5K2/7r/4k3/8/6N1/8/8/8 b"


def test_why_gives_what_the_command_does(command):
    explanation = endlore.why(chess.Board(STEINITZ))
    assert explanation.figures == command("why", STEINITZ)
    assert explanation.frame().row(0, named=True)["kind"] == "zugzwang"
    assert "<svg" in explanation._repr_html_() and "Rh3 leaves White in zugzwang" in explanation._repr_html_()


def test_one_move_may_be_asked_about():
    [move] = endlore.why(STEINITZ, chess.Move.from_uci("e6d5")).moves
    assert move["reasons"][0]["kind"] == "fork"
    with pytest.raises(endlore.EndloreError, match="Ra1"):
        endlore.why(STEINITZ, "Ra1")


def test_a_users_words_stay_text():
    concepts = 'define mine "<b>mine</b>" = distance(K, k) == 2'
    page = endlore.why("7k/8/8/4K3/8/8/8/6R1 w", "Kf6", concepts=concepts)._repr_html_()
    assert "&lt;b&gt;mine" in page and "<b>" not in page


def test_games_can_be_summed_up_by_player():
    game = '[White "Ann"]\n[FEN "7k/8/8/8/8/8/8/K5R1 w"]\n\n1. Rg7 *\n\n'
    [record] = endlore.annotate(game * 2, by_player=True)
    assert (record["player"], record["habits"][0]["count"]) == ("Ann", 2)
    assert "reasons" not in endlore.annotate(game, reasons="none")[0]["moves"][0]
