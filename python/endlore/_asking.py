"""Asks a model what it says of every position, which is all that a proof needs of it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from ._bridge import progress
from ._native import EndloreError
from .dataset import Dataset
from .planes import Planes
from .players import Model, Policy


def scores_of_frames(model: Model, rows: Dataset) -> NDArray[np.float64]:
    parts = [np.empty(0)]
    for batch in Dataset(rows.request | {"oracle_free": True}).batches():
        parts.append(_one_each(model, model.score(pl.DataFrame(batch).drop("result", "depth", "weight")), len(batch)))
    return np.concatenate(parts)


def scores_of_planes(model: Model, planes: Planes) -> NDArray[np.float64]:
    scores = np.empty(len(planes))
    for rows, answer in _answers(model.name, model.score, planes):
        scores[rows.start : rows.stop] = _one_each(model, answer, len(rows))
    return scores


def actions(policy: Policy, planes: Planes) -> NDArray[np.float64]:
    chosen = np.empty(len(planes))
    count = planes.encoding.actions
    for rows, answer in _answers(policy.name, policy.score, planes):
        scores = np.ascontiguousarray(answer, dtype=np.float64)
        if scores.shape[:1] != (len(rows),) or scores.size != len(rows) * count:
            raise EndloreError(
                f"{policy.name} gave scores of shape {scores.shape} for {len(rows)} positions with {count} actions each"
            )
        chosen[rows.start : rows.stop] = planes._native().choose(rows.start, rows.stop, scores)
    return chosen


def _one_each(model: Model, answer: ArrayLike, positions: int) -> NDArray[np.float64]:
    scores = np.asarray(answer, dtype=np.float64)
    if scores.size != positions:
        raise EndloreError(f"{model.name} gave {scores.size} scores for {positions} positions")
    return scores.ravel()


def _answers(name: str, function: Callable[[Any], ArrayLike], planes: Planes) -> Iterator[tuple[range, ArrayLike]]:
    """What a function says of each run of rows. It is shown their planes, and none of their labels."""
    with progress() as show, _taking_numpy(function) as ask:
        for rows in planes._runs():
            show(f"asking {name}: {100 * rows.start // len(planes)}%")
            yield rows, ask(planes._run(rows, ["planes"])["planes"])


@contextmanager
def _taking_numpy(function: Any) -> Iterator[Callable[[NDArray[Any]], ArrayLike]]:
    """A PyTorch module is given tensors on its own device, and is in evaluation mode meanwhile."""
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(function, torch.nn.Module):
        yield function
        return
    weights = next(function.parameters(), torch.empty(0))

    def ask(planes: NDArray[Any]) -> Any:
        with torch.no_grad():
            return function(torch.from_numpy(planes).to(weights)).cpu().double().numpy()

    modes = [(module, module.training) for module in function.modules()]
    function.eval()
    try:
        yield ask
    finally:
        for module, was_training in modes:
            module.training = was_training
