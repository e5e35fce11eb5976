"""Endlore's learners as scikit-learn estimators. After `fit`, `lore_` holds the model as text and `size_` its size."""

import json
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._bridge import encode, progress

__all__ = ["RuleListClassifier", "SumRegressor", "TreeClassifier", "TreeRegressor"]


def _by_feature(records: NDArray[Any]) -> NDArray[Any]:
    narrowest = next((kind for kind in (np.int8, np.int16) if np.can_cast(records.dtype, kind)), np.float64)
    return np.ascontiguousarray(records.T, dtype=narrowest)


class _Learner(BaseEstimator):
    _family: str

    def _learn(self, records: NDArray[Any], targets: NDArray[Any], classes: list[str] | None = None) -> Self:
        names = getattr(self, "feature_names_in_", [f"x{column}" for column in range(records.shape[1])])
        request = self.get_params() | {"learner": self._family, "names": list(names), "classes": classes}
        request["unlimited"] = True
        request["seed"] = request.pop("random_state", None)
        if request.get("one_sided") is not None:
            request["one_sided"] = str(request["one_sided"])
        with progress() as show:
            self.model_ = _native.fit(encode(request), show, _by_feature(records), targets.astype(np.int64))
        model = json.loads(self.model_)
        self.lore_: str = model["text"]
        self.size_: int = model["size"]
        return self

    def _predict(self, X: ArrayLike) -> NDArray[np.int64]:
        check_is_fitted(self)
        return np.frombuffer(_native.predict(self.model_, _by_feature(validate_data(self, X, reset=False))), np.int64)


class _Classifier(ClassifierMixin, _Learner):
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        records, labels = validate_data(self, X, y)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        return self._learn(records, np.searchsorted(self.classes_, labels), [str(name) for name in self.classes_])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        predicted = self._predict(X)
        return np.asarray(self.classes_[predicted])


class _Regressor(RegressorMixin, _Learner):
    """Targets are rounded to whole numbers, of which there may be 1,000."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        records, numbers = validate_data(self, X, y, y_numeric=True)
        return self._learn(records, np.rint(numbers))

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        return self._predict(X).astype(np.float64)


class TreeClassifier(_Classifier):
    """A decision tree. With no limit it fits every row. It never predicts the class `one_sided` for a row without it."""

    _family = "tree"

    def __init__(
        self,
        leaves: int | None = None,
        max_depth: int | None = None,
        max_size: int | None = None,
        lookahead: int = 0,
        one_sided: object = None,
    ) -> None:
        self.leaves = leaves
        self.max_depth = max_depth
        self.max_size = max_size
        self.lookahead = lookahead
        self.one_sided = one_sided


class RuleListClassifier(_Classifier):
    """An ordered list of rules with exceptions, shortened by so many `steps` of search."""

    _family = "list"

    def __init__(
        self, max_size: int | None = None, steps: int = 50, one_sided: object = None, random_state: int = 0
    ) -> None:
        self.max_size = max_size
        self.steps = steps
        self.one_sided = one_sided
        self.random_state = random_state


class TreeRegressor(_Regressor):
    """A regression tree whose leaves give their median."""

    _family = "regression"

    def __init__(self, leaves: int | None = None, max_depth: int | None = None, max_size: int | None = None) -> None:
        self.leaves = leaves
        self.max_depth = max_depth
        self.max_size = max_size


class SumRegressor(_Regressor):
    """A sum of a few features with whole weights."""

    _family = "sum"

    def __init__(self, max_size: int = 6) -> None:
        self.max_size = max_size
