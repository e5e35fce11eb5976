import math
import re

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

import endlore
from endlore.estimators import RuleListClassifier, SumRegressor, TreeClassifier, TreeRegressor


@parametrize_with_checks([TreeClassifier(), RuleListClassifier(steps=2), TreeRegressor(), SumRegressor()])
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_a_grid_search_finds_the_exact_tree():
    rows = endlore.Ending("KRvK").dataset(turn="black").frame()
    features = rows.select("mobility_bk", "in_check", "distance_wk_wr", "distance_bk_wr")
    search = GridSearchCV(TreeClassifier(), {"leaves": [2, 8]}).fit(features, rows["result"].to_numpy())
    assert search.best_score_ > 0.99 and "mobility_bk" in search.best_estimator_.lore_


def test_a_sum_recovers_its_weights():
    records = np.random.default_rng(0).integers(0, 8, (500, 5))
    targets = 3 * records[:, 0] - 2 * records[:, 3] + 20
    assert SumRegressor().fit(records, targets).predict(records) == pytest.approx(targets)


def test_a_sum_predicts_values_that_it_has_not_seen():
    model = SumRegressor().fit([[0], [1], [2], [3], [10]], [0, 2, 4, 6, 20])
    assert list(model.predict([[5], [7], [20]])) == [10, 14, 40]


def test_a_sum_is_as_good_as_least_squares_on_its_features():
    records, targets = load_diabetes(return_X_y=True)
    model = SumRegressor(2).fit(records, targets)
    used = [int(column) for column in re.findall(r"x(\d+)", model.lore_)]
    best = LinearRegression().fit(records[:, used], targets).score(records[:, used], targets)
    assert len(used) == 2 and model.score(records, targets) == pytest.approx(best, abs=0.001)
    assert best == pytest.approx(0.459, abs=0.001)


def said_by(lore, row):
    """What a model's text says of a row. Its conditions and sums happen to be Python too."""
    values = {f"x{column}": float(value) for column, value in enumerate(row)}
    if estimate := re.match(r"estimate \w+ = (.*) over (\d+)", lore):
        return math.floor(eval(estimate[1], values) / int(estimate[2]) + 0.5)
    rules = re.findall(r"^ +(?:when (.*) then|otherwise) (\S+)", lore, re.MULTILINE)
    return next(int(verdict.strip('"')) for condition, verdict in rules if eval(condition or "True", values))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "model",
    [TreeClassifier(), TreeClassifier(leaves=5), RuleListClassifier(8, 2), TreeRegressor(max_depth=3), SumRegressor(3)],
    ids=repr,
)
def test_an_estimator_predicts_what_its_text_says(model, seed):
    random = np.random.default_rng(seed)
    scales = np.array([1, 1e-8, 1e6, 1])
    records = random.normal(size=(random.choice([40, 400]), 4)) * scales
    records[:, 3] = random.integers(-3, 4, len(records)) * 2
    targets = np.rint((records / scales) @ random.normal(size=4) / 2).astype(int)
    unseen = np.vstack([records[:40], random.normal(size=(200, 4)) * scales * 3])
    model = clone(model).fit(records, targets)
    assert list(model.predict(unseen)) == [said_by(model.lore_, row) for row in unseen]


def test_limits_out_of_range_give_the_nearest():
    assert TreeClassifier(leaves=0, lookahead=1000).fit([[0], [1]], [0, 1]).size_ == 0
    ending = endlore.Ending("KRvK", board="4x4")
    assert ending.learn(leaves=0).figures["size"] == 0
    for horizon in (0, 5000):
        assert "horizon" in ending.induce(horizon=horizon, steps=0).lore
