import numpy as np
import pytest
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
