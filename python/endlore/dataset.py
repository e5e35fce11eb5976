"""An ending's rows, made when they are asked for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import DTypeLike

from . import _native
from ._bridge import Json, PathLike, call_one, encode, progress, settings, warn_user
from .planes import Encoding, Planes, encoding_of

SplitBy: TypeAlias = Literal["random", "depth", "region", "ending", "board"]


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

    def _start(self, show: Callable[[str], None], purpose: str = "stream") -> _native.Batches:
        batches = _native.Batches(encode(self._options() | {"purpose": purpose}), show)
        for notice in batches.notices():
            warn_user(notice)
        return batches

    def batches(self) -> Iterator[_native.Batch]:
        """Arrow batches in order, in bounded memory and with no copy."""
        return self._batches("stream")

    def _batches(self, purpose: str) -> Iterator[_native.Batch]:
        with progress() as show:
            batches = self._start(show, purpose)
            while (batch := batches.next(show)) is not None:
                yield batch

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        with progress() as show:
            return self._start(show).stream()

    def empty(self) -> pl.DataFrame:
        """The columns, with no rows."""
        with progress() as show:
            return pl.DataFrame(self._start(show, "columns").empty())

    def frame(self) -> pl.DataFrame:
        """All the rows. If they cannot fit in memory, this raises `MemoryError` before any is made."""
        return pl.concat([pl.DataFrame(batch) for batch in self._batches("whole")] or [self.empty()], rechunk=False)

    def planes(
        self, *, flat: bool = False, dtype: DTypeLike = np.float32, like: Planes | Encoding | None = None
    ) -> Planes:
        """The same rows as piece planes, with their labels and masks of their moves, in place of the columns.

        With `flat`, a position is one vector. With `like`, the planes and actions are just as in some other planes.
        """
        return Planes(self._options(), encoding_of(like), flat, dtype)

    def part(self, name: Literal["train", "validation", "test"]) -> "Dataset":
        """The rows of one part of its split."""
        if "part" in self.request or "shard" in self.request:
            raise _native.EndloreError("this dataset is a part or a shard already; take the part first")
        return Dataset(self.request | {"part": name})

    def shard(self, index: int, count: int) -> "Dataset":
        """One of `count` equal runs of the rows, from 0. Together they are the whole."""
        if "shard" in self.request:
            raise _native.EndloreError("this dataset is a shard already")
        return Dataset(self.request | {"shard": (index, count)})

    def write(self, path: PathLike, *, augment: bool = False, shards: int | None = None) -> int:
        """Writes Parquet, Arrow, CSV or `.npz`, by the file's name, whole or not at all. Returns the number of rows.

        With `augment`, planes are written in every orientation. With `shards`, the path is a folder for Hugging Face's
        `datasets`, which gets a card and so many files for each part.
        """
        return self._export(output=path, augment=augment, shards=shards)

    def write_popper(self, folder: PathLike, target: str | None = None) -> int:
        """Writes examples, background and bias in Prolog. The positive ones are where `target` holds, or White wins."""
        return self._export(output=folder, popper=True, target=target)

    def _export(self, **how: object) -> int:
        return int(call_one("export", self._options() | how, warn=True).figures["rows"])

    def count(self) -> int:
        """Makes every row, and keeps none."""
        return sum(len(batch) for batch in self.batches())
