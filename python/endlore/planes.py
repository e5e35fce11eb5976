"""A dataset's rows as NumPy arrays, for networks."""

import operator
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._bridge import Json, encode, progress, warn_user
from ._native import EndloreError

Arrays: TypeAlias = dict[str, NDArray[Any]]

# About the items of planes that are made at a time, where all the rows are wanted.
_RUN_ITEMS = 1 << 21


@dataclass(frozen=True)
class Encoding:
    """What planes and actions stand for, and the form in which a model takes them.

    A position has a plane for each of `channels`, with a1 at `[0, 0]`. An action is one of `movers` and the square that
    he goes to, so the scores of all `actions` reshape to `(len(movers), ranks, files)`.
    """

    channels: tuple[str, ...]
    movers: tuple[str, ...]
    shape: tuple[int, ...]
    """Of one position: planes, ranks and files; or if it is flat, their product."""
    actions: int
    dtype: np.dtype[Any]
    _endings: tuple[str, ...]
    """Those that it was made for, each with its board."""

    @staticmethod
    def _of(legend: Json, endings: Sequence[str], flat: bool, dtype: DTypeLike) -> "Encoding":
        shape = (int(np.prod(legend["shape"])),) if flat else tuple(legend["shape"])
        names = tuple(legend["channels"]), tuple(legend["movers"])
        return Encoding(*names, shape, legend["actions"], np.dtype(dtype), tuple(endings))

    def _request(self) -> Json:
        """What the native module makes it again from."""
        names, boards = zip(*map(str.split, self._endings), strict=True)
        return {"ending": ",".join(dict.fromkeys(names)), "boards": ",".join(dict.fromkeys(boards))}

    def _arrays(self, buffers: Sequence[Json]) -> Arrays:
        arrays = {each["name"]: np.frombuffer(each["bytes"], each["dtype"]).reshape(each["shape"]) for each in buffers}
        if "planes" in arrays:
            planes = arrays["planes"]
            arrays["planes"] = planes.reshape(len(planes), *self.shape).astype(self.dtype, copy=False)
        return arrays


def encoding_of(like: "Planes | Encoding | None") -> Encoding | None:
    return like.encoding if isinstance(like, Planes) else like


class Planes:
    """Rows as arrays, from `Dataset.planes`. Each is made when it is asked for, so only the tables are held.

    A row is a dictionary of `planes`, `result`, `depth`, `weight`, `legal`, `optimal` and `move`; with a split also
    `split`, and with several endings `ending`. PyTorch's `DataLoader` takes this, or its `batches`, as a dataset.
    """

    def __init__(self, options: Json, like: Encoding | None, flat: bool, dtype: DTypeLike) -> None:
        if options.get("moves"):
            raise EndloreError("planes have a row for each position, with masks of its moves; leave out `moves`")
        no_columns: Json = {"features": [], "invent": False, "like": like._request() if like else None}
        self._options = options | no_columns
        self._opened: tuple[int, _native.Planes] | None = None
        native = self._native()
        for notice in native.notices():
            warn_user(notice)
        self._rows = len(native)
        self.endings: tuple[str, ...] = tuple(native.endings())
        """What the numbers in `ending` stand for, as in `KRvK 8x8`."""
        self.encoding: Encoding = like or Encoding._of(native.legend(), self.endings, flat, dtype)

    def _native(self) -> _native.Planes:
        # Under the 50-move rule moves are looked up in files, which a forked process has to open for itself.
        if self._opened is None or (self._options["rule50"] and self._opened[0] != os.getpid()):
            with progress() as show:
                self._opened = os.getpid(), _native.Planes(encode(self._options), show)
        return self._opened[1]

    def __getstate__(self) -> Json:
        """Only the recipe travels to another process."""
        return self.__dict__ | {"_opened": None}

    def __repr__(self) -> str:
        encoding = self.encoding
        return f"{self._rows:,} rows of shape {encoding.shape} ({', '.join(encoding.channels)}), {encoding.actions} actions"

    def __len__(self) -> int:
        return self._rows

    def __getitem__(self, rows: SupportsIndex | slice) -> Arrays:
        """One row; or for a slice, a batch."""
        if isinstance(rows, slice):
            return self._take(range(self._rows)[rows])
        return self.__getitems__([rows])[0]

    def __getitems__(self, rows: Sequence[SupportsIndex]) -> list[Arrays]:
        """Several rows at once, which is how a `DataLoader` asks for them."""
        batch = self._take([_place(row, self._rows, "row") for row in rows])
        return [{name: array[place] for name, array in batch.items()} for place in range(len(rows))]

    def _take(self, places: Sequence[int], order: int | None = None, turning: int | None = None) -> Arrays:
        native = self._native()
        native.require_room(len(places), self.encoding.dtype.itemsize + 1)
        return self.encoding._arrays(native.take(places, order, turning))

    def _runs(self) -> Iterator[range]:
        length = max(1, _RUN_ITEMS // int(np.prod(self.encoding.shape)))
        return (range(start, min(start + length, self._rows)) for start in range(0, self._rows, length))

    def _run(self, rows: range, names: Sequence[str] | None, augment: bool = False) -> Arrays:
        return self.encoding._arrays(self._native().run(rows.start, rows.stop, augment, names))

    def arrays(self, *, augment: bool = False) -> Arrays:
        """All the rows, in the dataset's order. With `augment`, each is there in every orientation that looks different."""
        native = self._native()
        native.require_room(native.images(exact=False) if augment else self._rows, self.encoding.dtype.itemsize)
        rows = native.images(exact=True) if augment else self._rows
        empty = self._run(range(0), None)
        whole = {name: np.empty((rows, *array.shape[1:]), array.dtype) for name, array in empty.items()}
        done = 0
        for run in self._runs():
            made = self._run(run, None, augment)
            for name, array in made.items():
                whole[name][done : done + len(array)] = array
            done += len(made["planes"])
        return whole

    def batches(
        self,
        size: int,
        *,
        epochs: int = 1,
        shuffle: bool = True,
        augment: bool = False,
        seed: int = 0,
        drop_last: bool = False,
    ) -> "PlaneBatches":
        """Each epoch has every row once, in a new order over the whole dataset; with `augment`, in a new orientation."""
        if size < 1 or epochs < 1 or seed < 0:
            raise EndloreError("`size` and `epochs` are at least 1, and `seed` at least 0")
        self._native().require_room(min(size, self._rows), self.encoding.dtype.itemsize + 1)
        return PlaneBatches(self, size, epochs, shuffle, augment, seed, drop_last)


def _place(index: SupportsIndex, count: int, thing: str) -> int:
    number = operator.index(index)
    if not -count <= number < count:
        raise IndexError(f"there is no {thing} {number} among {count}")
    return number % count


@dataclass(frozen=True)
class PlaneBatches:
    """The batches of some epochs, from `Planes.batches`.

    Each follows from the seed and its own number. So `DataLoader(batches, batch_size=None)` gives the same ones with any
    number of workers, and training can resume at any of them.
    """

    planes: Planes
    size: int
    epochs: int
    shuffle: bool
    augment: bool
    seed: int
    drop_last: bool

    @property
    def per_epoch(self) -> int:
        whole, rest = divmod(len(self.planes), self.size)
        return whole + (rest > 0 and not self.drop_last)

    def __len__(self) -> int:
        return self.epochs * self.per_epoch

    def __getitem__(self, index: SupportsIndex) -> Arrays:
        epoch, batch = divmod(_place(index, len(self), "batch"), self.per_epoch)
        order, turning = np.random.SeedSequence([self.seed, epoch]).generate_state(2, np.uint64).tolist()
        places = range(len(self.planes))[batch * self.size : (batch + 1) * self.size]
        return self.planes._take(places, order if self.shuffle else None, turning if self.augment else None)

    def __iter__(self) -> Iterator[Arrays]:
        return (self[index] for index in range(len(self)))
