import pytest

from highcard.players.intervals import mean_interval


@pytest.mark.parametrize(
    ("count", "quantile"), [(2, 12.706), (6, 2.571), (10, 2.262), (30, 2.045), (1000, 1.962)]
)
def test_an_interval_reaches_as_far_as_the_table_of_students_t(count, quantile):
    sample = [9, 11] * (count // 2)
    reach = quantile / (count - 1) ** 0.5
    found = mean_interval(count, sum(sample), sum(value**2 for value in sample))
    assert found == pytest.approx((10 - reach, 10 + reach), abs=0.002)


def test_one_figure_gives_no_interval():
    assert mean_interval(1, 5, 25) is None
