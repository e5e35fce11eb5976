"""An ending's rows, made when they are asked for."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from . import _native
from ._bridge import Json, PathLike, call, encode, progress


@dataclass(frozen=True)
class Dataset:
    """The recipe for some rows, from `Ending.dataset`. Whatever reads Arrow streams, such as pyarrow, takes it."""

    request: Json

    def batches(self) -> Iterator[_native.Batch]:
        """Arrow batches in order, in bounded memory and with no copy."""
        with progress() as show:
            batches = _native.Batches(encode(self.request), show)
            while (batch := batches.next(show)) is not None:
                yield batch

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        with progress() as show:
            return _native.Batches(encode(self.request), show).stream()

    def empty(self) -> pl.DataFrame:
        """The columns, with no rows."""
        with progress() as show:
            return pl.DataFrame(_native.Batches(encode(self.request | {"sample": 0, "stratify": None}), show).empty())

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
        return int(call("export", self.request | {"path": path}))

    def count(self) -> int:
        """Makes every row, and keeps none."""
        return int(call("export", self.request))
