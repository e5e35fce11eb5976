"""Calls the native module, and shows its progress."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Side: TypeAlias = Literal["white", "black"]
Metric: TypeAlias = Literal["dtc", "dtm", "dtz"]
PathLike: TypeAlias = str | os.PathLike[str]
Json: TypeAlias = dict[str, Any]

_listener: Callable[[str], None] | bool = True


def set_progress(listener: Callable[[str], None] | bool) -> None:
    """Sends lines of progress to a function, or nowhere; or by default to standard error, once a call has taken 2 s."""
    global _listener
    _listener = listener


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    start, width = time.monotonic(), 0

    def show(line: str) -> None:
        nonlocal width
        if callable(_listener):
            _listener(line)
        elif _listener and time.monotonic() > start + 2:
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
            width = len(line)

    try:
        yield show
    finally:
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)


def encode(request: Mapping[str, object]) -> str:
    def plain(value: object) -> object:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, np.generic):
            return value.item()
        raise TypeError(f"{value!r} is not a text, a number or a path")

    return json.dumps({key: value for key, value in request.items() if value is not None}, default=plain)


def call(name: str, request: Mapping[str, object], scores: Sequence[NDArray[np.float64]] = ()) -> Any:
    with progress() as show:
        return json.loads(_native.call(name, encode(request), show, list(scores)))
