"""Numbers, labels, groups and dates."""

import datetime

import numpy as np
import pandas as pd
import pytest

from fairness_audit.errors import AuditError


def codes_of(people):
    return [note.code for note in people.data.notes]


@pytest.mark.parametrize(
    ("typed", "decimal", "expected"),
    [
        (["0,5", "1.234,5", "1,234"], None, [0.5, 1234.5, 1.234]),
        (["0.5", "1,234.5", "1,234"], None, [0.5, 1234.5, 1234]),
        (["1 234", "1'234.5", "−2", "1E-3", "$5"], None, [1234, 1234.5, -2, 0.001, 5]),
        (["1,234"], "point", [1234]),
        (["1,234", "1.234"], "comma", [1.234, 1234]),
        (["1.234"], None, [1.234]),
        (["\uff10\uff0e\uff19", "1"], None, [0.9, 1]),
        (["63,2 %", "0", "1e1%"], None, [0.632, 0, 0.1]),
        ([0.125, "0,5", 3], None, [0.125, 0.5, 3]),
        (["0.30000000000000004"], None, [0.1 + 0.2]),
    ],
)
def test_numbers(read_columns, typed, decimal, expected):
    assert read_columns({"decimal": decimal}, score=typed).score.tolist() == expected


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (["5", "1,234"], '"1,234" at row 2.*--decimal'),
        (["0.5", "0,5"], '"0,5" at row 2.*one way'),
        (["50%", "60"], '"60" at row 2 has no % sign'),
        (["1,23,4"], "not a number"),
        (["%"], "not a number"),
        (pd.to_datetime(["2026-01-01"]), "not numbers"),
    ],
)
def test_numbers_are_not_guessed(read_columns, typed, message):
    with pytest.raises(AuditError, match=message):
        read_columns(score=typed)


def test_a_point_is_doubted_between_semicolons(read_text):
    with pytest.raises(AuditError, match="--decimal"):
        read_text("g;s\na;1.234\n")
    assert read_text("g;s;n\na;0,5;1.000\n", count="n").count.tolist() == [1000]


def test_single_precision_meets_the_cutoff_that_it_shows(read_columns):
    people = read_columns({"cutoff": "0.7"}, score=np.float32([0.7, 0.6999999]))
    assert (people.score >= 0.7).tolist() == [True, False]


def test_counts_and_weights(read_columns):
    people = read_columns(count=[3, 0, None, 2, 2], weight=[0.5, 1, 1, 0, None])
    assert (people.count[0], people.weight[0], people.weight_squares[0]) == (3, 1.5, 0.75)
    assert (people.data.rows_read, people.data.rows_used, people.data.people) == (5, 1, 3)
    reasons = [part.reason for part in people.data.left_out]
    assert reasons == ["no count", "count of zero", "no weight", "weight of zero"]
    for count in (1.5, -1):
        with pytest.raises(AuditError, match=f'"{count}" at row 2.*(--weight|negative)'):
            read_columns(count=[1, count])


@pytest.mark.parametrize(
    ("values", "positive", "expected"),
    [
        ([1, 0, None], [], [1, 0, 2]),
        (["1.0", "0,00", "", "NA"], [], [1, 0, 2, 2]),
        (["TRUE", " false", "Yes", "n", "None"], [], [1, 0, 1, 0, 2]),
        ([True, False, None], [], [1, 0, 2]),
        (["t", "f"], [], [1, 0]),
        (["yes", "no"], ["0"], [0, 1]),
        ([0, 0], ["1"], [0, 0]),
        ([2.0, 1.0], ["2"], [1, 0]),
        (["Hired", "hired ", "Declined", "unknown"], ["HIRED"], [1, 1, 0, 2]),
        (["Major", "Minor", "None"], ["Major", "Minor"], [1, 1, 0]),
        (["+", "-"], ["+"], [1, 0]),
        (["Y", "N", "T"], ["Y"], [1, 0, 0]),
        (pd.Categorical(["no", "yes"], ["yes", "maybe", "no"]), [], [0, 1]),
    ],
)
def test_outcomes(read_columns, values, positive, expected):
    assert read_columns({"positive": positive}, outcome=values).outcome.tolist() == expected


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"outcome": [0, 1, 2]}, {}, r'3 values \("0", "1" and "2"\).*--positive'),
        ({"outcome": [-1, 0, 1]}, {}, "--positive"),
        ({"decision": ["Hired", "Rejected"]}, {}, '"Hired" and "Rejected".*--flagged'),
        ({"outcome": ["Hired", "No"]}, {"positive": "hire"}, 'nothing.*Did you mean "Hired"'),
        ({"decision": ["x", None] * 20}, {"flagged": "x"}, "If a blank means no"),
        ({"group": ["a"]}, {"bins": {"grup": [1]}}, '--bins names "grup".*Did you mean'),
        ({"group": ["old"]}, {"bins": {"group": [1]}}, '"old" at row 1.*--unknown'),
        ({"id": [1], "count": [1]}, {}, "--id.*--count"),
    ],
)
def test_labels_are_not_guessed(read_columns, columns, options, message):
    with pytest.raises(AuditError, match=message):
        read_columns(options, **columns)


def test_several_negative_values_are_disclosed(read_columns):
    (note,) = read_columns({"positive": "2"}, outcome=[0, 1, 2]).data.notes
    assert note.message == "In “outcome”, “0” and “1” all counted as no."


def test_a_blank_decision_is_left_out(read_columns):
    people = read_columns(decision=["Yes", "no", None], group=["a", "a", "b"])
    assert people.decision.tolist() == [True, False]
    assert people.attributes[0].labels == ("a",)
    assert [(part.reason, part.rows) for part in people.data.left_out] == [("no decision", 1)]


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([10, 2, 1], ("1", "2", "10")),
        ([10.0, -2.0, 1.5, np.nan], ("-2", "1.5", "10")),
        (["band 10", "Band 9", "001", "1.10"], ("001", "1.10", "Band 9", "band 10")),
        (pd.Categorical(["10", "2"]), ("2", "10")),
        (pd.Categorical(["high", "low"], ["low", "middle", "high"]), ("low", "high")),
        (pd.cut([70, 5], [0, 9, 10, 100]), ("(0, 9]", "(10, 100]")),
        ([1, "1", "a", None], ("1", "a")),
        (["Overall", "<b>x</b>", "=1+1", "{{7*7}}"], ("<b>x</b>", "=1+1", "Overall", "{{7*7}}")),
    ],
)
def test_group_labels_and_their_order(read_columns, values, labels):
    assert read_columns(group=values).attributes[0].labels == labels


def test_spellings_merge_whatever_the_row_order(read_columns):
    values = ["ASIAN", "asian ", "Asian", "māori", "ma\u0304ori", "māori", "Māori"]
    for rows in (values, values[::-1]):
        people = read_columns(group=rows)
        assert people.attributes[0].labels == ("Asian", "māori")
        assert people.data.merges[0].spellings == ["ASIAN", "Asian", "asian "]
    assert read_columns(group=["A", "A", "a"], count=[1, 1, 5]).attributes[0].labels == ("a",)


def test_unknown_groups(read_columns, names):
    values = ["a", None, " ", "(unknown)", "Prefer not to say", "DECLINED", "x", "NA", "None"]
    people = read_columns({"unknown": "X"}, group=values)
    assert names(people.attributes[0]) == ["a", *[None] * 6, "NA", "None"]
    assert codes_of(people) == ["taken_as_unknown", "maybe_unknown", "maybe_unknown"]
    assert people.data.notes[1].groups == ["NA"]
    assert "--unknown group=NA" in people.data.notes[1].hint


@pytest.mark.parametrize(
    "values", [[65, 24.9, 25, 999, None], ["65", "24,9", "25", "999", "Refused"]]
)
def test_bands(read_columns, names, values):
    people = read_columns({"bins": "Group=25,40,65", "unknown": "999"}, group=values)
    assert people.attributes[0].labels == ("under 25", "25 to under 40", "65 and over")
    assert names(people.attributes[0]) == ["65 and over", "under 25", "25 to under 40", None, None]


@pytest.mark.parametrize("people", [15, 2_000, 30_000])
@pytest.mark.parametrize("role", ["group", "outcome"])
def test_names_are_refused_unseen(read_columns, role, people):
    with pytest.raises(AuditError, match="different values") as error:
        read_columns(**{role: [f"Smith {n}" for n in range(people)]})
    assert "Smith" not in str(error.value)


def test_limits(read_columns, names):
    rows = np.arange(10_100)
    assert names(read_columns(group=rows % 1000).attributes[0]) == list(map(str, rows % 1000))
    columns = {"a": rows % 101, "b": rows // 101}
    options = {"group": ["a", "b"]}
    with pytest.raises(AuditError, match="over 10,000 intersections"):
        read_columns(options, **columns)
    assert read_columns(options, a=rows % 200, b=rows % 400).data.people == 10_100


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-03-31", "2026/3/31", "31/03/2026", "3/31/26", "31.03.2026", "20260331", "2026-03"),
        *("03/2026", "Mar 2026", "Mar-26", "31-Mar-26", "March 31st, 2026", "31MAR2026", "2026M03"),
        *("Tue, 31 Mar 2026 23:30:00 GMT", "2026-03-31T23:30:00.5-05:00", "3/31/2026 11:30 PM"),
        *("2026年3月31日", 46112, 46112.75, 202603, 1774915200000),
        datetime.date(2026, 3, 31),
        pd.Timestamp("2026-03-31 23:30", tz="America/New_York"),
        pd.Period("2026-03"),
    ],
)
def test_dates(read_columns, names, typed):
    people = read_columns({"every": "month"}, date_column=[typed, None])
    assert names(people.period) == ["2026-03", None]


def test_periods_are_in_time_order(read_columns):
    typed = ["Q1 2026", "2025-Q4", "2026 Q2", "2026-05-05"]
    quarters = read_columns({"every": "quarter"}, date_column=typed).period.labels
    assert quarters == ("2025 Q4", "2026 Q1", "2026 Q2")
    assert read_columns({"every": "year"}, date_column=[2026, 2025]).period.labels == (
        "2025",
        "2026",
    )


def test_the_date_order_is_asked_for_only_where_it_matters(read_columns):
    def labels(typed, every="month", order=None):
        return read_columns({"every": every, "date_order": order}, date_column=typed).period.labels

    assert labels(["01/02/2026"], "quarter") == ("2026 Q1",)
    assert labels(["01/02/2026", "13/02/2026"]) == ("2026-02",)
    assert labels(["01/02/2026"], order="month-first") == ("2026-01",)
    for typed, order, message in [
        (["01/02/2026"], None, "swapped.*--date-order"),
        (["13/02/2026", "02/13/2026"], None, "one way"),
        (["13/02/2026"], "month-first", "not month-first"),
        (["2026-02-30"], None, "not a date"),
        (["2026 Q1"], None, "longer than a month"),
    ]:
        with pytest.raises(AuditError, match=message):
            labels(typed, order=order)


def test_an_initial_beside_its_word_is_pointed_out(read_columns):
    notes = read_columns(group=["F", "Female", "M", "Male", "X"]).data.notes
    assert [(note.code, note.groups) for note in notes] == [
        ("maybe_alike", ["F", "M", "Female", "Male"])
    ]
