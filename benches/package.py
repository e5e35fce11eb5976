"""Times the Python package: its tree against LightGBM's, and its rows against Rust's. Run it on an idle machine.

It exits 1 if a limit is missed. docs/results.md has the figures.
"""

import os
import sys
import time
from collections.abc import Callable
from typing import TypeVar

import lightgbm
import numpy as np
import polars as pl

import endlore
from endlore.estimators import TreeClassifier

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def rows(ending: endlore.Ending) -> bool:
    dataset = ending.dataset().shard(0, 2)
    made, rust = timed(dataset.count)
    received, python = timed(lambda: sum(pl.DataFrame(batch).height for batch in dataset.batches()))
    print(f"{made:,} rows: Rust {made / rust:,.0f} a second, Python {made / python:,.0f}, {rust / python:.0%}")
    return made == received and rust / python >= 0.8


def tree(ending: endlore.Ending) -> bool:
    frame = ending.dataset(turn="white", sample=10_000_000).frame()
    # The phase is read from the table.
    features = [name for name in frame.columns[frame.columns.index("weight") + 1 :] if name != "phase"]
    records = frame.select(features).cast(pl.Int8).to_numpy(order="fortran")
    won = (frame["result"] == "win").to_numpy()
    ours, our_time = timed(lambda: TreeClassifier(max_depth=12).fit(records, won))
    # One tree at a rate of 1 on squared error gives each leaf its mean, so its answer is the leaf's majority.
    shape = {"max_depth": 12, "num_leaves": 4096, "min_data_in_leaf": 1, "learning_rate": 1, "num_threads": 2}
    theirs, their_time = timed(lambda: lightgbm.train(shape | {"verbose": -1}, lightgbm.Dataset(records, won), 1))
    wrong = [int((said != won).sum()) for said in (ours.predict(records), np.asarray(theirs.predict(records)) > 0.5)]
    print(f"a tree on {records.shape}: {our_time:.2f} s and {wrong[0]:,} wrong; ", end="")
    print(f"LightGBM {their_time:.2f} s and {wrong[1]:,} wrong; {their_time / our_time:.1f}x")
    return their_time >= 5 * our_time and wrong[0] <= wrong[1]


if __name__ == "__main__":
    os.environ["RAYON_NUM_THREADS"] = "2"
    endlore.set_progress(False)
    bishops = endlore.Ending("KBBvKN")
    bishops.solve()
    sys.exit(not all([rows(bishops), tree(bishops)]))
