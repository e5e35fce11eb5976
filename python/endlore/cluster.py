"""Spreads work over a Dask cluster, or over Dask's own threads if there is none.

Every worker needs this package, and all should see one table folder. A task makes its shard or its slice from a recipe
alone, so one that is lost with its worker is simply made again.
"""

import hashlib
import json
import uuid
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import dask.dataframe
import polars as pl
from dask.base import compute
from dask.delayed import delayed

from ._bridge import Json, PathLike, call_one, encode
from ._native import EndloreError
from .dataset import Dataset
from .ending import Ending

__all__ = ["export", "frame", "histogram", "solve", "survey"]


def _make(settings: Json, ending: str, file: str, *_needs: None) -> None:
    call_one("solve", settings | {"ending": ending, "part": file})


def solve(endings: Ending | Iterable[Ending], *, lean: bool = False) -> list[Path]:
    """Builds tables in a shared folder, and gives their files. Each ending or slice is a task, after those it reads.

    The files are those of `Ending.solve`, byte for byte. Run again, it makes only what is missing.
    """
    run = uuid.uuid4().hex
    tasks: dict[Path, Any] = {}
    tables = []
    for ending in [endings] if isinstance(endings, Ending) else endings:
        plan = ending.plan(lean=lean)
        # A worker may have another working directory, and another default folder.
        table = Path(plan["path"]).absolute()
        settings = ending._settings() | {"tables": table.parent}
        for task in plan["tasks"]:
            path = table.with_name(task["file"])
            if path not in tasks:
                needs = [tasks[table.with_name(file)] for file in task["needs"]]
                key = (f"solve-{run}", len(tasks), task["file"])
                tasks[path] = delayed(_make)(settings, task["ending"], task["file"], *needs, dask_key_name=key)
        tables.append(table)
    compute(*tasks.values())
    return tables


def _pandas(rows: pl.DataFrame) -> Any:
    # Arrow's own types keep a column's type the same whether or not a shard has gaps.
    return rows.to_pandas(use_pyarrow_extension_array=True)


def _partition(index: int, dataset: Dataset, count: int) -> Any:
    return _pandas(dataset.shard(index, count).frame())


def frame(dataset: Dataset, partitions: int) -> Any:
    """A Dask data frame whose partitions are shards, each made on a worker."""
    columns = _pandas(Dataset(dataset.request | {"condition": None}).empty())
    return dask.dataframe.from_map(_partition, range(partitions), args=[dataset, partitions], meta=columns)


def _recipe(request: Json) -> str:
    return encode({key: value for key, value in request.items() if key not in ("tables", "no_solve")})


def _fingerprint(recipe: str) -> str:
    return hashlib.sha256(recipe.encode()).hexdigest()[:16]


def _write_whole(path: Path, text: str) -> None:
    # Two workers may have the same task, so each has a draft of its own.
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def _reserve(folder: Path, recipe: str) -> None:
    """Marks a folder as one dataset's. The mark is an empty file, which readers of the whole folder pass over."""
    mark = folder / f"_recipe-{_fingerprint(recipe)}"
    marks = set(folder.glob("_recipe-*"))
    # Version 0.1 wrote the recipe out in full.
    written_out = folder / "_recipe.json"
    if marks - {mark} or (written_out.exists() and written_out.read_text(encoding="utf-8") != recipe):
        raise EndloreError(f"{folder} holds the shards of another dataset")
    mark.touch()
    written_out.unlink(missing_ok=True)


def _write(shard: Dataset, path: Path) -> None:
    if not path.exists():
        shard.write(path)


def export(dataset: Dataset, folder: PathLike, shards: int, *, suffix: str = "parquet") -> list[Path]:
    """Writes a file for each shard into a shared folder. Run again, it skips those that are finished."""
    if shards < 1:
        raise EndloreError(f"`shards` is at least 1, not {shards}")
    folder = Path(folder).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    _reserve(folder, _recipe(dataset.request | {"shards": shards, "suffix": suffix}))
    paths = [folder / f"part-{index:05}-of-{shards:05}.{suffix}" for index in range(shards)]
    wanted = [(dataset.shard(index, shards), path) for index, path in enumerate(paths) if not path.exists()]
    compute(*(delayed(_write)(delayed(shard, traverse=False), path) for shard, path in wanted))
    return paths


def _add(parts: Iterable[pl.DataFrame], by: Sequence[str]) -> pl.DataFrame:
    return pl.concat(list(parts)).group_by(by).agg(pl.col("classes", "positions").sum()).sort(by)


def _tally(shard: Dataset, by: Sequence[str]) -> pl.DataFrame:
    counts = {"classes": pl.len().cast(pl.Int64), "positions": pl.col("weight").cast(pl.Int64).sum()}
    parts = [pl.DataFrame(batch).group_by(by).agg(**counts) for batch in shard.batches()]
    return _add(parts or [shard.empty().group_by(by).agg(**counts)], by)


def histogram(dataset: Dataset, by: Sequence[str], shards: int) -> pl.DataFrame:
    """The `classes` and `positions` with each combination of some columns' values."""
    by = [by] if isinstance(by, str) else list(by)
    parts = (delayed(dataset.shard(index, shards), traverse=False) for index in range(shards))
    return _add(compute(*(delayed(_tally)(shard, by) for shard in parts)), by)


def _case(ending: Ending, folder: Path | None) -> Json:
    name = _fingerprint(_recipe(ending._recipe()))
    path = folder / f"{name}.json" if folder else None
    if path and path.exists():
        return dict(json.loads(path.read_text(encoding="utf-8")))
    stats = ending.stats()
    case = {"ending": stats["ending"], "board": stats["board"], "men": " ".join(map("=".join, ending.men.items()))}
    case |= {key: stats["white_to_move"][key] for key in ("legal", "win", "longest_win")}
    case["mutual_zugzwangs"] = stats["mutual_zugzwangs"]
    if path:
        _write_whole(path, json.dumps(case))
    return case


def survey(endings: Iterable[Ending], folder: PathLike | None = None) -> pl.DataFrame:
    """A row for each ending, with White to move. With a shared folder, finished cases are kept there and skipped."""
    kept = Path(folder).absolute() if folder else None
    if kept:
        kept.mkdir(parents=True, exist_ok=True)
    return pl.DataFrame(list(compute(*(delayed(_case)(delayed(own, traverse=False), kept) for own in endings))))
