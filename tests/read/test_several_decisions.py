"""A person's first or last row, or each row as a decision of its own."""

import duckdb
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from benchmarks.repeated_rows import OPTIONS, encounters
from fairness_audit import AuditError, audit, history, load
from tests.render.test_page_one import assert_numbers_stand_again, page_of
from tests.tables import findings, row

EACH = OPTIONS | {"id": "person", "aggregate": "none"}


def dated(persons=400):
    table = encounters(0, persons, [0.6, 0.4])
    minutes = np.random.default_rng(1).choice(60 * 24 * 70, len(table), replace=False)
    return table.assign(at=pd.Timestamp("2026-01-01") + pd.to_timedelta(minutes, "min"))


@pytest.mark.parametrize("which", ["first", "last"])
@pytest.mark.parametrize("spelling", [None, "%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %I:%M %p", "engine"])
def test_the_first_or_last_row(which, spelling):
    table = dated()
    wanted = audit(table.sort_values("at").drop_duplicates("person", keep=which), **OPTIONS)
    if spelling:
        table = (
            duckdb.from_df(table)
            if spelling == "engine"
            else table.assign(at=table["at"].dt.strftime(spelling))
        )
    result = audit(table, **OPTIONS, id="person", aggregate=which, date_column="at")
    assert result.record.counts == wanted.record.counts
    assert result.record.data.left_out[0].reason == f"not the person's {which}"


def test_rows_that_the_dates_cannot_order_are_disclosed():
    table = dated().assign(at=lambda t: t["at"].dt.date.where(t.index % 50 > 0))
    result = audit(
        table, **OPTIONS, id="person", aggregate="first", date_column="at", every="month"
    )
    assert findings(result, "tied_dates") and findings(result, "undated_rows")
    assert result.record.data.people == 400
    assert audit(table, rules=result).record.counts == result.record.counts


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"id": "person", "aggregate": "last"}, "date.column"),
        ({"aggregate": "none"}, "needs a column"),
    ],
)
def test_what_is_lacking_is_named(options, said):
    with pytest.raises(AuditError, match=said):
        audit(dated(), **OPTIONS, **options)


def test_intervals_against_statsmodels_cluster_robust_errors():
    table = encounters(0, 3000, [0.6, 0.4])
    result = audit(table, **EACH)
    own = table[table.g == 1].assign(flag=lambda t: t.score >= 0.3)
    shares = {
        "positive_rate": own.flag,
        "accuracy": own.flag == own.y,
        "sensitivity": own.flag[own.y],
        "ppv": own.y[own.flag],
    }
    for metric, values in shares.items():
        fit = sm.OLS(values.astype(float), np.ones(len(values))).fit(
            cov_type="cluster", cov_kwds={"groups": own.person[values.index]}
        )
        found = row(result.record.metrics, strategy="current", metric=metric, group="1")
        assert found.value == pytest.approx(values.mean())
        assert found.high - found.low == pytest.approx(3.92 * fit.bse.iloc[0], rel=0.02)
    assert row(result.record.groups, group="1").persons == own.person.nunique()
    assert f"{len(table):,} decisions on 3,000 people" in str(result)


def test_copies_of_a_row_tell_no_more():
    once = encounters(1, 500, [0.5, 0.5]).drop_duplicates("person")
    plain, copied = audit(once, **OPTIONS), audit(pd.concat([once] * 6), **EACH)
    for name, low, high in (
        ("quality", "auc_low", "auc_high"),
        ("quality", "slope_low", "slope_high"),
        ("impact", "low", "high"),
    ):
        widths = [
            (getattr(own, name)[high] - getattr(own, name)[low]).dropna().iloc[0]
            for own in (plain, copied)
        ]
        assert widths[1] == pytest.approx(widths[0], rel=0.12)


def test_one_busy_person_is_no_group_to_publish():
    table = encounters(0, 600, [0.5, 0.5])
    table = pd.concat([table, table.head(40).assign(person=-1, g=7)])
    result = audit(table, **EACH, suppress_below=11)
    assert "7" not in set(result.metrics.group) and result.record.settings.suppress_below == 11
    assert_numbers_stand_again(page_of(result))


def test_each_decision_with_other_options(tmp_path):
    table = dated(1500).assign(
        ward=lambda t: t.index % 3, other=lambda t: t.score**1.1, w=lambda t: 1 + t.index % 2
    )
    table["g"] = table.g.where(table.person % 9 > 0)
    more = {
        "score": ["score", "other"],
        "within": "ward",
        "date_column": "at",
        "every": "month",
        "weight": "w",
    }
    result = audit(
        table,
        **EACH | more,
        standard="uniform-guidelines",
        metric="f1",
        tolerance={"accuracy": 0.2},
    )
    result.save(tmp_path, format=["html", "json", "xlsx", "card"])
    assert load(tmp_path).record == result.record
    months = [
        audit(own, **EACH, period=f"2026-0{month}")
        for month, own in table.groupby(table["at"].dt.month)
    ]
    assert len(history(months).record.periods) == 3
    assert result.rule("current").apply(table).iloc[:, -1].tolist() == (table.score >= 0.3).tolist()
