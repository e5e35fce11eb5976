import math
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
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


CLASSIFIERS = [TreeClassifier(max_depth=3), RuleListClassifier(max_size=8, steps=4)]
REGRESSORS = [TreeRegressor(max_depth=3), SumRegressor(3)]


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
def test_a_pipeline_is_scored_by_its_probabilities(model):
    records, labels = load_breast_cancer(return_X_y=True)
    records[np.random.default_rng(0).random(records.shape) < 0.05] = np.nan
    scores = cross_val_score(make_pipeline(StandardScaler(), model), records, labels, scoring="roc_auc", cv=3)
    assert scores.min() > 0.85


@pytest.mark.parametrize("model", CLASSIFIERS, ids=repr)
def test_probabilities_are_shares_of_the_weight(model):
    records, labels = [[0], [0], [0], [1], [2]], ["no", "no", "yes", "yes", "never"]
    fitted = clone(model).fit(records, labels, sample_weight=[0.1, 0.2, 0.1, 1.5, 0])
    assert list(fitted.classes_) == ["never", "no", "yes"]
    assert fitted.predict_proba([[0], [2]]) == pytest.approx(np.array([[0, 0.75, 0.25], [0, 0, 1]]))
    favoured = clone(model).set_params(class_weight={"yes": 6}).fit(records, labels)
    assert favoured.predict([[0]]) == ["yes"] and favoured.predict_proba([[0]])[0, 2] >= 0.75
    balanced = clone(model).set_params(class_weight="balanced").fit(np.zeros((10, 1)), [0] * 9 + [1])
    assert balanced.predict_proba([[0]]) == pytest.approx(np.array([[0.5, 0.5]]))


@pytest.mark.parametrize("rows", [200, 3000])
def test_a_regression_tree_is_scikit_learns(rows):
    random = np.random.default_rng(1)
    records = random.integers(0, 200, (rows, 4)) / 8
    targets = 1e9 + np.sin(records[:, 0]) * records[:, 1] + random.normal(size=rows)
    weights = random.random(rows)
    ours = TreeRegressor(max_depth=3).fit(records, targets, weights)
    theirs = DecisionTreeRegressor(max_depth=3).fit(records, targets - 1e9, weights)
    assert ours.predict(records) - 1e9 == pytest.approx(theirs.predict(records), abs=1e-5)
    assert ours.feature_importances_ == pytest.approx(theirs.feature_importances_, abs=1e-5)
    assert TreeRegressor().fit(records, targets).predict(records) == pytest.approx(targets, abs=1e-6, rel=0)


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_a_sum_is_weighted_least_squares_at_any_scale(scale):
    random = np.random.default_rng(2)
    plain = random.normal(size=(300, 3))
    targets = plain @ [1.5, -0.25, 3] + random.normal(size=300)
    weights = random.random(300)
    records = plain * [1e-12, 1, 1e12]
    ours = SumRegressor().fit(records, targets * scale, weights).predict(records) / scale
    assert ours == pytest.approx(LinearRegression().fit(plain, targets, weights).predict(plain), abs=1e-5)
    assert SumRegressor().fit(records, np.rint(10 * targets)).score(records, 10 * targets) > 0.9


@pytest.mark.parametrize("model", CLASSIFIERS + REGRESSORS, ids=repr)
def test_names_importances_and_gaps_survive_pickling(model):
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"noise": random.normal(size=600), "dose (mg)": random.normal(size=600)})
    targets = (frame["dose (mg)"] > 0.3).astype(int)
    frame.loc[::10, "dose (mg)"] = np.nan
    model = pickle.loads(pickle.dumps(clone(model).fit(frame, targets)))
    assert "dose" in model.lore_ and "missing" in model.lore_
    assert model.feature_importances_.sum() == pytest.approx(1) and model.feature_importances_.argmax() == 1
    assert (model.predict(frame) == targets).mean() > 0.85


def test_a_rule_tests_each_feature_once():
    random = np.random.default_rng(4)
    records = random.normal(size=(2000, 2))
    model = TreeClassifier().fit(records, (np.hypot(*records.T) > 1).astype(int))
    assert all(line.count(name) <= 1 for line in model.lore_.splitlines() for name in ("x0", "x1"))
    unseen = random.normal(size=(300, 2))
    assert list(model.predict(unseen)) == [said_by(model.lore_, row) for row in unseen]


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int16, np.int64, np.float32, np.float64])
@pytest.mark.parametrize("order", "CF")
def test_neither_type_nor_layout_changes_a_tree(kind, order):
    records = np.random.default_rng(5).integers(0, 40, (30_000, 5)) * 3
    labels = (records[:, 1] > records[:, 4]) * 5
    expected = TreeClassifier(leaves=6).fit(records, labels).lore_
    assert TreeClassifier(leaves=6).fit(np.array(records, kind, order=order), labels).lore_ == expected


@pytest.mark.parametrize("weights", [[1, -1], [1, np.nan], [0, 0], [1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weight"):
        TreeClassifier().fit([[0], [1]], [0, 1], weights)
