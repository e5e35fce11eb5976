"""An ending's rows, made when they are asked for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import polars as pl

from . import _native
from ._bridge import Json, PathLike, call_one, encode, progress, settings, warn_user


@dataclass(frozen=True)
class Dataset:
    """The recipe for some rows, from `Ending.dataset`. Whatever reads Arrow streams, such as pyarrow, takes it."""

    request: Json

    def _options(self) -> Json:
        """The recipe as `export` takes it. The recipe has keys of its own, since `cluster.export` stores it."""
        options = settings(**self.request)
        options["where"] = options.pop("condition", None)
        options["concept_texts"] = options.pop("concepts", None)
        if "shard" in options:
            index, count = options["shard"]
            if not 0 <= index < count:
                raise _native.EndloreError("shards are numbered from 0, below their number")
            options["shard"] = f"{index + 1}/{count}"
        return options

    def _start(self, show: Callable[[str], None]) -> _native.Batches:
        batches = _native.Batches(encode(self._options()), show)
        for notice in batches.notices():
            warn_user(notice)
        return batches

    def batches(self) -> Iterator[_native.Batch]:
        """Arrow batches in order, in bounded memory and with no copy."""
        with progress() as show:
            batches = self._start(show)
            while (batch := batches.next(show)) is not None:
                yield batch

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        with progress() as show:
            return self._start(show).stream()

    def empty(self) -> pl.DataFrame:
        """The columns, with no rows."""
        with progress() as show:
            no_rows = self._options() | {"sample": 0, "stratify": None}
            return pl.DataFrame(_native.Batches(encode(no_rows), show).empty())

    def frame(self) -> pl.DataFrame:
        """All the rows."""
        return pl.concat([pl.DataFrame(batch) for batch in self.batches()] or [self.empty()], rechunk=False)

    def shard(self, index: int, count: int) -> "Dataset":
        """One of `count` equal runs of the rows, from 0. Together they are the whole."""
        if "shard" in self.request:
            raise _native.EndloreError("this dataset is a shard already")
        return Dataset(self.request | {"shard": (index, count)})

    def write(self, path: PathLike) -> int:
        """Writes Parquet, Arrow or CSV, by the file's name, whole or not at all. Returns the number of rows."""
        return int(call_one("export", self._options() | {"output": path}, warn=True).figures["rows"])

    def count(self) -> int:
        """Makes every row, and keeps none."""
        return sum(len(batch) for batch in self.batches())
