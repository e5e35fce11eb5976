"""Endlore's learners as scikit-learn estimators.

They take features of any scale, with NaN for a missing value, and a `sample_weight` for each row. After `fit`, `lore_`
holds the model as text, `size_` its size, and `feature_importances_` each feature's share in it.
"""

import json
from collections.abc import Mapping
from numbers import Integral
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._bridge import encode, progress

__all__ = ["RuleListClassifier", "SumRegressor", "TreeClassifier", "TreeRegressor"]

ClassWeight: TypeAlias = Mapping[Any, float] | Literal["balanced"] | None


def _native_array(records: NDArray[Any]) -> NDArray[Any]:
    """The same numbers in one block of a type that the learners read. Most arrays are that already."""
    kind: type[np.generic] = np.float32 if records.dtype == np.float32 else np.float64
    if records.dtype == np.int8 or records.dtype == np.bool_:
        kind = np.int8
    elif records.dtype.kind in "iu":
        least, greatest = int(records.min()), int(records.max())
        fitting = (
            small for small in (np.int8, np.int16) if np.iinfo(small).min <= least <= greatest <= np.iinfo(small).max
        )
        kind = next(fitting, kind)
    return np.require(records, kind, ["A", "F" if records.flags.f_contiguous else "C"])


def _weights(sample_weight: ArrayLike | None, rows: int) -> NDArray[np.float64] | None:
    if sample_weight is None:
        return None
    if isinstance(sample_weight, int | float):
        return np.full(rows, float(sample_weight))
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, order="C", input_name="sample_weight")
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, and there are {rows} rows")
    return np.asarray(weights)


def _classes(labels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.uint16]]:
    """The distinct labels in order, and each row's place among them."""
    if labels.dtype.kind in "biu" and labels.min() >= 0 and int(labels.max()) < 256:
        # Millions of small labels are quicker to mark than to sort.
        small = labels.astype(np.uint8)
        is_present = np.zeros(256, bool)
        is_present[small] = True
        classes = np.flatnonzero(is_present)
        are_places = classes[-1] == len(classes) - 1
        return classes.astype(labels.dtype), (small if are_places else (is_present.cumsum() - 1)[small]).astype(
            np.uint16
        )
    check_classification_targets(labels)
    classes, places = np.unique(labels, return_inverse=True)
    return classes, places.astype(np.uint16)


class _Learner(BaseEstimator):
    _family: str

    # Estimators that an earlier release pickled have none of these.
    class_weight: ClassWeight = None
    min_weight_fraction_leaf = 0.0
    real = False

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _learn(
        self,
        records: NDArray[Any],
        targets: NDArray[Any],
        weights: NDArray[np.float64] | None,
        classes: list[str] | None = None,
    ) -> Self:
        names = getattr(self, "feature_names_in_", [f"x{column}" for column in range(records.shape[1])])
        request = self.get_params() | {"learner": self._family, "names": list(names), "classes": classes}
        request["unlimited"] = True
        request.pop("class_weight", None)
        seed = request.pop("random_state", 0)
        request["seed"] = seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31)
        if request.get("one_sided") is not None:
            request["one_sided"] = str(request["one_sided"])
        with progress() as show:
            self.model_ = _native.fit(encode(request), show, _native_array(records), targets, weights)
        model = json.loads(self.model_)
        self.lore_: str = model["text"]
        self.size_: int = model["size"]
        self.feature_importances_ = np.array(model["importances"], dtype=np.float64)
        return self

    def _predict(self, X: ArrayLike, classes: int | None = None) -> NDArray[np.float64]:
        records = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
        return np.frombuffer(_native.predict(self.model_, _native_array(records), classes)).copy()


class _Classifier(ClassifierMixin, _Learner):
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """A row counts for its `sample_weight` times its class's `class_weight`."""
        records, labels = validate_data(self, X, y, ensure_all_finite="allow-nan")
        self.classes_, places = _classes(labels)
        weights = _weights(sample_weight, len(labels))
        if self.class_weight is not None:
            by_row = self._class_weights(labels, places, weights)[places]
            weights = by_row if weights is None else weights * by_row
        return self._learn(records, places, weights, [str(name) for name in self.classes_])

    def _class_weights(
        self, labels: NDArray[Any], places: NDArray[np.uint16], weights: NDArray[np.float64] | None
    ) -> NDArray[np.float64]:
        if self.class_weight != "balanced":
            return np.asarray(compute_class_weight(self.class_weight, classes=self.classes_, y=labels))
        totals = np.bincount(places, weights)
        return np.asarray(totals.mean() / np.where(totals > 0, totals, 1))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        return np.asarray(self.classes_[self._predict(X).astype(np.intp)])

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each class's share of the weight that was learned from in a row's leaf or rule, in the order of `classes_`."""
        check_is_fitted(self)
        return self._predict(X, len(self.classes_)).reshape(-1, len(self.classes_))

    def predict_log_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))


class _Regressor(RegressorMixin, _Learner):
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """If the targets are all whole, and no more than 1,000, predictions are whole too, unless `real` is set."""
        records, numbers = validate_data(self, X, y, y_numeric=True, ensure_all_finite="allow-nan")
        targets = np.ascontiguousarray(numbers, dtype=np.float64)
        return self._learn(records, targets, _weights(sample_weight, len(targets)))

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        return self._predict(X)


class TreeClassifier(_Classifier):
    """A decision tree. With no limit it fits every row. It never predicts the class `one_sided` for a row without it.

    A missing value is less than any other, and a test can part it from them.
    """

    _family = "tree"

    def __init__(
        self,
        leaves: int | None = None,
        max_depth: int | None = None,
        max_size: int | None = None,
        lookahead: int = 0,
        one_sided: object = None,
        class_weight: ClassWeight = None,
        min_weight_fraction_leaf: float = 0.0,
    ) -> None:
        self.leaves = leaves
        self.max_depth = max_depth
        self.max_size = max_size
        self.lookahead = lookahead
        self.one_sided = one_sided
        self.class_weight = class_weight
        self.min_weight_fraction_leaf = min_weight_fraction_leaf


class RuleListClassifier(_Classifier):
    """An ordered list of rules with exceptions, shortened by so many `steps` of search.

    No rule decides less than `min_weight_fraction_leaf` of the weight.
    """

    _family = "list"

    def __init__(
        self,
        max_size: int | None = None,
        steps: int = 50,
        one_sided: object = None,
        random_state: int | np.random.RandomState | None = 0,
        class_weight: ClassWeight = None,
        min_weight_fraction_leaf: float = 0.0,
    ) -> None:
        self.max_size = max_size
        self.steps = steps
        self.one_sided = one_sided
        self.random_state = random_state
        self.class_weight = class_weight
        self.min_weight_fraction_leaf = min_weight_fraction_leaf


class TreeRegressor(_Regressor):
    """A regression tree. A leaf gives its mean, or its median where predictions are whole."""

    _family = "regression"

    def __init__(
        self,
        leaves: int | None = None,
        max_depth: int | None = None,
        max_size: int | None = None,
        min_weight_fraction_leaf: float = 0.0,
        real: bool = False,
    ) -> None:
        self.leaves = leaves
        self.max_depth = max_depth
        self.max_size = max_size
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.real = real


class SumRegressor(_Regressor):
    """A weighted sum of a few features, by least squares. A missing value counts as the mean of the others."""

    _family = "sum"

    def __init__(self, max_size: int = 6, real: bool = False) -> None:
        self.max_size = max_size
        self.real = real
