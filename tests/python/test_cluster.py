"""Worker processes on loopback against one process."""

import dataclasses
import os
import signal
import threading
import time

import polars as pl
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from polars.testing import assert_frame_equal

import endlore
from endlore import cluster

DATASET = endlore.Ending("KRvKN", board="6x6").dataset(["room(k)", "in_check"], where="not draw")


@pytest.fixture
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as workers, Client(workers) as client:
        yield client


def test_frames_histograms_and_surveys_are_those_of_one_process(client, tmp_path):
    whole = DATASET.frame()
    assert_frame_equal(pl.from_pandas(cluster.frame(DATASET, 5).compute()), whole)
    counts = whole.group_by("depth").agg(classes=pl.len(), positions=pl.col("weight").sum()).sort("depth")
    assert_frame_equal(cluster.histogram(DATASET, ["depth"], 4), counts, check_dtypes=False)
    endings = [endlore.Ending("KQvKR", board=board) for board in ("3x3", "4x4")]
    assert cluster.survey(endings, tmp_path)["mutual_zugzwangs"].to_list() == [1, 9]


def test_an_export_outlives_a_worker_and_a_rerun_skips_finished_shards(client, tmp_path):
    folder, mark = tmp_path / "shards", tmp_path / "killed"

    class Saboteur(WorkerPlugin):
        def transition(self, key, start, finish, **more):
            if finish == "executing" and len(list(folder.glob("part-*"))) >= 3 and not mark.exists():
                mark.touch()
                os.kill(os.getpid(), signal.SIGKILL)

    client.register_plugin(Saboteur())
    paths = cluster.export(DATASET, folder, 12)
    assert mark.exists()
    assert_frame_equal(pl.read_parquet(folder), DATASET.frame())

    paths[5].unlink()
    kept = {path: path.stat().st_ino for path in paths if path.exists()}
    assert_frame_equal(pl.read_parquet(cluster.export(DATASET, folder, 12)), DATASET.frame())
    assert {path: path.stat().st_ino for path in kept} == kept
    with pytest.raises(endlore.EndloreError, match="another dataset"):
        cluster.export(DATASET, folder, 13)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_solve_outlives_a_worker_and_has_the_bytes_of_one_process(client, tmp_path):
    shared, alone, mark = tmp_path / "shared", tmp_path / "alone", tmp_path / "killed"

    class Saboteur(WorkerPlugin):
        """Kills the first worker to take up one slice, once it holds that slice's lock."""

        def transition(self, key, start, finish, **more):
            def strike():
                while not any(shared.glob("KNNPvK-6x6-dtc-wb.*")):
                    time.sleep(0.001)
                os.kill(os.getpid(), signal.SIGKILL)

            if finish == "executing" and "KNNPvK-6x6-dtc-wb.slice" in key and not mark.exists():
                mark.touch()
                threading.Thread(target=strike, daemon=True).start()

    client.register_plugin(Saboteur())
    endings = [endlore.Ending(name, board="6x6", tables=shared) for name in ("KNNPvK", "KNPvK")]
    paths = cluster.solve(endings)
    assert mark.exists()
    assert paths == [shared / "KNNPvK-6x6-dtc.table", shared / "KNPvK-6x6-dtc.table"]
    for ending in endings:
        dataclasses.replace(ending, tables=alone).solve()
    assert contents(shared) == contents(alone)
    assert cluster.solve(endings[0]) == paths[:1]
