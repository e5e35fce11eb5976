"""A strategy's choices and a user's games, as frames."""

import polars as pl
import pytest

import endlore

KRK = endlore.Ending("KRvK")
SMALL = endlore.Ending("KRvK", board="5x5")
PEN = endlore.Strategy("ending KRvK\nboard 5x5\nhorizon 3\ngoal safe(2) minimise room(k) + taxi(K, k)", "pen")
CORNERS = '[FEN "7k/8/8/8/8/8/8/R6K w - - 0 1"]\n\n'


def test_the_choices_of_a_strategy_and_a_model_add_up_to_their_proofs():
    greedy = endlore.Model(lambda rows: -rows["room_bk"], name="greedy")
    rows = SMALL.dataset([], turn="white", strategy=[PEN, greedy]).frame()
    for player in (PEN, greedy):
        assert rows.filter(f"{player.name}_proved")["weight"].sum() == SMALL.prove(player).proved


def test_choices_are_features_and_costs_are_frames():
    rows = SMALL.dataset([], turn="white", strategy=PEN, effort=True).frame()
    costly = rows.filter(pl.col("depth_lost") >= 1)
    assert SMALL.count("depth_lost >= 1", strategy=PEN) == costly["weight"].sum() > 0
    assert len(SMALL.find("depth_lost >= 1", strategy=PEN, limit=2)) == 2
    assert SMALL.test("depth_lost >= 1", claim="depth > 3", turn="white", strategy=PEN).precision == 1
    assert SMALL.learn("depth_lost >= 1", turn="white", strategy=PEN, leaves=4).figures["rows"] == rows.height

    comparison = SMALL.compare(PEN)
    lost = (rows["depth_lost"].cast(pl.Int64) * rows["weight"]).sum()
    assert [comparison.costs(by)["depth_lost"].sum() for by in ("goal", "depth", "king_square")] == [lost] * 3
    assert comparison.frame()["effort"].min() > 1


def test_a_game_that_cannot_be_read_gives_a_warning_and_the_rest_go_on(tmp_path):
    games = tmp_path / "games.pgn"
    games.write_text(f"{CORNERS}1. Ra7 *\n\n{CORNERS}1. Qa7 *\n\n{CORNERS}1. Ra7 *\n")
    with pytest.warns(UserWarning, match="game 2 is left out"):
        rows = KRK.dataset([], source=games, turn="white", strategy="krk-capablanca").frame()
    assert rows["game"].to_list() == [1, 3] and rows["played_move"].equals(rows["strategy_move"])
    with pytest.warns(UserWarning, match="game 2 is left out"):
        comparison = KRK.compare("krk-capablanca", played=games, effort=0)
    assert comparison.played()["agreement"].to_list() == [0, 0, 0, 1]
    assert comparison.played("rating")["band"].to_list() == ["unrated"] * 4
