"""The package against the command, and against other libraries' readers."""

import json
import os
import signal
import threading
import time

import chess
import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from polars.testing import assert_frame_equal

import endlore

KRK = endlore.Ending("KRvK")
CORNERS = "7k/8/8/8/8/8/8/R6K w"


def test_answers_are_the_commands(command):
    assert KRK.solve().is_file()
    assert KRK.stats() == command("stats", "KRvK")
    assert KRK.prove("krk-bratko").figures == command("prove", "krk-bratko")
    assert endlore.probe(CORNERS) == endlore.probe(chess.Board(CORNERS)) == command("probe", CORNERS)
    assert KRK.advise("krk-capablanca", CORNERS)[0]["san"] == "Ra7"
    assert KRK.learn(turn="black", leaves=3).figures == command("learn", "KRvK", "--turn=black", "--leaves=3")


def test_a_bad_item_is_reported_in_its_place_and_a_bad_call_raises():
    good, bad = endlore.probe_many([CORNERS, "4k3/8/8/8/8/8/8/K3R3 w"])
    assert good["depth"] == 9 and "check" in bad["error"]
    for call, cause in [
        (lambda: endlore.probe("8/8 w"), "ranks"),
        (lambda: endlore.Ending("KRvQ").stats(), "king"),
        (lambda: KRK.define("feature x = distnace(K, k)"), "did you mean `distance`"),
        (lambda: KRK.dataset(["nothing"]).frame(), "not defined"),
        (lambda: KRK.prove(lambda batch: [0]), "1 scores"),
    ]:
        with pytest.raises(endlore.EndloreError, match=cause):
            call()


def test_every_way_of_taking_rows_gives_the_same(tmp_path):
    dataset = KRK.define("feature near = distance(K, k) <= 3").dataset(fen=True, optimal=True)
    frame = dataset.frame()
    assert frame.height == 50_015 and frame["near"].equals(frame["distance_wk_bk"] <= 3)
    assert_frame_equal(pl.DataFrame(pa.table(dataset)), frame)
    assert_frame_equal(pl.concat(dataset.shard(index, 3).frame() for index in range(3)), frame)
    paths = {suffix: tmp_path / f"krk.{suffix}" for suffix in ("parquet", "arrow", "csv")}
    assert [dataset.write(path) for path in paths.values()] == [frame.height] * 3
    arrow = pa.ipc.open_file(paths["arrow"]).read_all()
    for read in [
        pl.read_parquet(paths["parquet"]),
        pl.read_ipc(paths["arrow"]),
        pq.read_table(paths["parquet"]),
        arrow,
    ]:
        assert_frame_equal(pl.DataFrame(read), frame)
    assert_frame_equal(
        pl.read_csv(paths["csv"], schema=frame.schema).drop("optimal_moves"), frame.drop("optimal_moves")
    )
    for source in (paths["parquet"], paths["csv"], arrow):
        rows = duckdb.from_arrow(source) if source is arrow else duckdb.sql(f"from '{source}'")
        assert rows.filter("result = 'win'").aggregate("sum(weight), max(depth)").fetchall() == [(175_168, 16)]
    described = [arrow.schema.metadata[b"endlore"], pq.read_schema(paths["parquet"]).metadata[b"endlore"]]
    for text in [*described, (tmp_path / "krk.csv.json").read_text()]:
        assert [json.loads(text)[key] for key in ("ending", "board", "metric", "unit")] == [
            "KRvK",
            "8x8",
            "dtc",
            "moves",
        ]


def test_any_function_is_a_player_that_cannot_see_the_answer():
    def greedy(batch):
        assert not {"result", "depth"} & set(batch.columns)
        return -batch["room_bk"]

    black = KRK.dataset(turn="black", fen=True).frame()
    worth = dict(zip(black["fen"], -black["depth"].fill_null(99), strict=True))
    perfect = endlore.Model(lambda batch: [worth[fen] for fen in batch["fen"]], fen=True, name="perfect")
    assert KRK.prove(perfect).figures["path_efficiency"] == 1
    proof = KRK.prove(greedy)
    assert 0 < proof.proved < proof.won and proof.figures["counterexample"]
    assert KRK.compare(perfect, greedy).frame()["proved"].to_list() == [175_168, 175_168, proof.proved]


def test_results_draw_themselves_and_keep_text_as_text():
    queen = endlore.Ending("KQvK").define('feature far "<b>far</b>" = distance(K, k) > 3')
    strategy, rules = queen.induce(steps=100), queen.learn("depth > 5", features=["far"], leaves=2)
    assert queen.prove(strategy).is_complete
    drawn = [endlore.Position(CORNERS), KRK.chart(CORNERS), strategy, rules, KRK.compare("krk-bratko")]
    pages = [each._repr_html_() for each in drawn]
    assert all("svg" in page and "<b>far" not in page for page in pages)


def test_a_long_call_lets_threads_run_shows_progress_and_stops_on_ctrl_c():
    lines = []

    def interrupt():
        while not any("searching" in line for line in lines):
            time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    endlore.set_progress(lines.append)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        endlore.Ending("KBNvK").induce(steps=10**12)
    endlore.set_progress(True)
    assert KRK.count("win") == 175_168
