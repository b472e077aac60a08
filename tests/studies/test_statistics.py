import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from quale_core.studies.statistics import compare, holm, mean_of

SAMPLES = st.lists(st.integers(-50, 50), min_size=2, max_size=12, unique=True).map(
    lambda values: np.array(values, float)
)


def test_a_mean_has_students_interval_and_leaves_out_what_is_missing():
    margin = 2.776 * math.sqrt(2.5 / 5)
    assert mean_of(np.array([1, 2, math.nan, 3, 4, 5])) == pytest.approx((3, 3 - margin, 3 + margin), abs=1e-3)


@given(SAMPLES, SAMPLES)
def test_a_difference_has_welchs_interval_and_the_chance_of_being_higher_counts_the_pairs(one, other):
    made = compare(one, other)
    assert made.difference[1:] == pytest.approx(
        tuple(stats.ttest_ind(one, other, equal_var=False).confidence_interval())
    )
    assert made.higher == pytest.approx(np.mean([(a > b) + (a == b) / 2 for a in one for b in other]))


def test_the_effect_is_the_difference_in_standard_deviations_corrected_for_few_seeds():
    made = compare(np.array([3.0, 4, 5]), np.array([0.0, 1, 2]))
    margin = 1.96 * math.sqrt(2 / 3 + 2.4**2 / 12)
    assert made.effect == pytest.approx((2.4, 2.4 - margin, 2.4 + margin), abs=1e-3)
    assert made.p == pytest.approx(2 / math.comb(6, 3))


@pytest.mark.filterwarnings("error")
def test_what_a_sample_cannot_tell_is_missing_and_not_made_up():
    assert math.isnan(mean_of(np.array([2.0])).low)
    assert math.isnan(mean_of(np.array([math.nan])).value)
    alike, apart = compare(np.full(3, 0.1), np.full(7, 0.1)), compare(np.full(3, 0.7), np.full(3, 0.1))
    assert (alike.difference, alike.higher, alike.p) == ((0, 0, 0), 0.5, 1)
    assert math.isnan(apart.effect.value) and apart.higher == 1
    assert math.isnan(compare(np.ones(1), np.zeros(4)).difference.low)
    assert math.isnan(compare(np.zeros(0), np.zeros(4)).p)


def test_holms_method_raises_each_p_by_its_rank():
    assert holm([0.04, 0.01, math.nan, 0.03]) == pytest.approx([0.06, 0.03, math.nan, 0.06], nan_ok=True)
