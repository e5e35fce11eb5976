"""Calls the native module, and shows its progress."""

import inspect
import json
import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Side: TypeAlias = Literal["white", "black"]
Metric: TypeAlias = Literal["dtc", "dtm", "dtz"]
PathLike: TypeAlias = str | os.PathLike[str]
Json: TypeAlias = dict[str, Any]

_PACKAGE = os.path.dirname(__file__) + os.sep
# How the line begins that says, before long work, what will be built.
_ANNOUNCEMENT = "to build: "
_listener: Callable[[str], None] | bool = True


def set_progress(listener: Callable[[str], None] | bool) -> None:
    """Sends lines of progress to a function, or nowhere; or by default to standard error, once a call has taken 2 s."""
    global _listener
    _listener = listener


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    start = time.monotonic()
    width = 0

    def show(line: str) -> None:
        nonlocal width
        if callable(_listener):
            _listener(line)
        elif _listener and line.startswith(_ANNOUNCEMENT):
            print(f"\r{line:{width}}", file=sys.stderr, flush=True)
            width = 0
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


def settings(*, men: Mapping[str, str] | None = None, **others: object) -> Json:
    """The options that every request shares, with fairy men written as `--man` takes them."""
    return {"man": [f"{letter}={moves}" for letter, moves in (men or {}).items()], **others}


def listed(items: str | Iterable[object] | None) -> str | None:
    """Some items as the shell takes them, with commas between."""
    if items is None or isinstance(items, str):
        return items
    return ",".join(map(str, items))


@dataclass(frozen=True, repr=False)
class Answer:
    """One response of a command: what it prints with `--json` and without, its exit code, and any SVG or HTML view."""

    figures: Any
    exit_code: int
    text: str
    markup: str | None

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        if self.markup is None:
            return f"<pre>{escape(self.text)}</pre>"
        return self.markup if self.markup.startswith("<svg") else inline_frame(self.markup)


def inline_frame(page: str) -> str:
    """A whole page, kept apart from the notebook's own styles and scripts."""
    return f'<iframe srcdoc="{escape(page)}" style="width:100%;height:600px;border:0"></iframe>'


def warn_user(notice: str) -> None:
    """Blames the first caller outside this package."""
    level = 1
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith(_PACKAGE):
        level += 1
        frame = frame.f_back
    warnings.warn(notice.removeprefix("note: ").removeprefix("error: "), stacklevel=level)


def call(
    name: str,
    request: Mapping[str, object],
    *,
    scores: Sequence[NDArray[np.float64]] = (),
    text: bool = False,
    markup: bool = False,
    warn: bool = False,
) -> list[Answer]:
    """Runs a command. Its `text` and `markup` are made only if asked for, and with `warn` its notices are warnings."""
    with progress() as show:
        answers, notices = _native.call(name, encode(request), show, list(scores), text, markup)
    if warn:
        for notice in notices:
            warn_user(notice)
    return [Answer(**answer) for answer in json.loads(answers)]


def call_one(
    name: str,
    request: Mapping[str, object],
    *,
    scores: Sequence[NDArray[np.float64]] = (),
    text: bool = False,
    markup: bool = False,
    warn: bool = False,
) -> Answer:
    """Runs a command that has one response."""
    [answer] = call(name, request, scores=scores, text=text, markup=markup, warn=warn)
    return answer
