"""Joining, recoding and filtering give what pandas gives, by every way in."""

import hashlib
import shlex

import numpy as np
import pandas as pd
import pytest

from fairness_audit import AuditError, audit, history, load
from tests.tables import figures, findings, metric, row

PLAIN = {"decision": "hired", "group": ["race", "sex"], "flag_means": "benefit", "within": "job"}
RACES = {"1": "White", "2": "Black", "3": "Asian", "4": "Asian"}


@pytest.fixture
def export():
    rng = np.random.default_rng(0)
    size = 600
    applicants = pd.DataFrame(
        {
            "applicant": np.arange(size) + 1.0,
            "job": rng.choice(["Clerk", "Driver", "Intern"], size),
            "status": rng.choice(["Closed", "duplicate ", None], size, p=[0.8, 0.1, 0.1]),
            "hired": rng.integers(0, 2, size),
        }
    )
    answers = pd.DataFrame(
        {
            "id": [f"{number:04}" for number in range(20, size + 40)],
            "race": rng.integers(1, 5, size + 20),
            "sex": rng.choice(["F", "M"], size + 20),
            "ethnicity": rng.choice(["Hispanic or Latino", "Not Hispanic", None], size + 20),
        }
    )
    return applicants, answers.sample(frac=1, random_state=0)


STEPS = {
    "on": "applicant=id",
    "recode": {"race": RACES, "job": {"Clerk": "Office"}},
    "only": {"job": ["Office", "driver"]},
    "drop": "status=Duplicate",
    "ethnicity": "ethnicity",
}


def by_hand(applicants, answers):
    both = applicants.merge(answers.assign(applicant=answers.id.astype(float)), how="left")
    both["race"] = both.race.map({int(code): name for code, name in RACES.items()})
    both.loc[both.ethnicity == "Hispanic or Latino", "race"] = "Hispanic or Latino"
    kept = both[(both.job != "Intern") & (both.status != "duplicate ")]
    return kept.assign(job=kept.job.replace("Clerk", "Office"))


def counts(result):
    return {k: v for k, v in figures(result).items() if k != "findings"}


def test_every_step_at_once(anywhere, export):
    applicants, answers = export
    result = audit(anywhere(applicants), join=answers, **STEPS, **PLAIN)
    expected = by_hand(*export)
    assert counts(result) == counts(audit(expected, **PLAIN))
    interns = applicants.job == "Intern"
    assert [(part.reason, part.rows) for part in result.record.data.left_out] == [
        ("job is not “Office” or “driver”", interns.sum()),
        ("status is “Duplicate”", (~interns & (applicants.status == "duplicate ")).sum()),
    ]
    assert result.record.data.rows_read == len(applicants)
    assert (
        f"{expected.id.isna().sum()} people have no match" in findings(result, "joined")[0].message
    )


def test_the_repeat_command_and_verify_cover_both_files(command, export, tmp_path):
    for name, table in zip(("a.csv", "b.csv"), export, strict=True):
        table.to_csv(tmp_path / name, index=False)
    first = audit("a.csv", join="b.csv", **STEPS, **PLAIN, date="2027-01-02")
    first.save("one", format="json")
    digest = hashlib.sha256((tmp_path / "b.csv").read_bytes()).hexdigest()
    assert first.record.provenance.inputs == {"join": digest}
    again = shlex.join(shlex.split(first.record.provenance.command)[1:])
    assert command(f"{again} --out two --format json")[0] == 0
    assert load("two").record == first.record
    assert command("verify one a.csv --join b.csv")[0] == 0
    assert "Say where that is with --join" in command("verify one a.csv")[1]
    export[1].assign(extra=1).to_csv(tmp_path / "b.csv", index=False)
    assert command("verify one a.csv --join b.csv")[0] == 1


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"drop": "status=Duplicat"}, 'matches no value.*Did you mean "duplicate"'),
        ({"only": "job=Clerk,Driver"}, "once for each value"),
        (
            {"recode": {"race": {9: "Other"}}, "only": None},
            '"9".* matches no value in column "race"',
        ),
        ({"drop": "job=Office", "only": "job=Office"}, "Every row is left out"),
        ({"only": "job=x' OR 1=1 --"}, "matches no value"),
        ({"on": "hired=sex"}, "would multiply rows"),
        ({"on": "job=id"}, "No key in column"),
    ],
)
def test_a_step_that_cannot_be_meant_is_refused(anywhere, export, change, said):
    with pytest.raises(AuditError, match=said):
        audit(anywhere(export[0]), join=export[1], **STEPS | change, **PLAIN)


def test_keys_that_differ_only_in_case_are_told_apart(anywhere):
    rows = pd.DataFrame({"id": ["aB", "Ab", "ab", None], "hired": [1, 0, 1, 0]})
    answers = pd.DataFrame({"id": ["aB", "Ab", None, None], "g": ["x", "y", "y", "y"]})
    result = audit(anywhere(rows), join=answers, on="id", decision="hired", group="g")
    assert {g.group: g.people for g in result.record.groups if g.attribute} == {
        "x": 1,
        "y": 1,
        "(unknown)": 2,
    }


def test_a_column_in_both_tables_or_of_neither_is_refused(export):
    applicants, answers = export
    with pytest.raises(AuditError, match="in both"):
        audit(applicants.assign(sex="F"), join=answers, on="applicant=id", **PLAIN)
    with pytest.raises(AuditError, match="No option names any"):
        audit(applicants, join=answers, on="applicant=id", decision="hired", group="job")


def test_rows_that_are_left_out_need_not_be_readable(read_text):
    text = "s,g,kind\n0.1,a,real\nsee notes,b,test\n0.3,b,real\nTotal,,\n"
    assert read_text(text, drop="kind=test").score.tolist() == [0.1, 0.3]
    with pytest.raises(AuditError, match="line 4"):
        read_text(text.replace("0.3", "oops"), drop="kind=test")


def test_names_with_colons_and_signs(read_text):
    text = "s,Q1: race\n0.1,Asian: Chinese\n0.2,>=65\n0.3,\n"
    recode = ["Q1: race:Asian: Chinese=Asian", "Q1: race:>=65=old", "Q1: race:=none given here"]
    people = read_text(text, group=["Q1: race"], recode=recode)
    assert people.attributes[0].labels == ("Asian", "none given here", "old")


def test_hmda_untouched(shared):
    races = {1: "American Indian", 2: "Asian", 3: "Black", 5: "White", 6: "Not available"}
    options = {"decision": "action_taken", "flagged": 3, "only": {"action_taken": [1, 2, 3]}}
    result = audit(shared / "hmda.csv", group="derived_race", **options)
    assert (result.record.data.rows_read, result.record.data.people) == (1442, 1239)
    published = {"White": (109, 410), "Asian": (30, 91), "(unknown)": (204, 603)}
    for group, counted in (published | {"Black or African American": (18, 67)}).items():
        own = metric(result, "current", "positive_rate", group)
        assert (own.numerator, own.denominator) == counted
    coded = "applicant_race-1"
    result = audit(shared / "hmda.csv", group=coded, recode={coded: races}, **options)
    table = pd.read_csv(shared / "hmda.csv").query("action_taken <= 3")
    white = metric(result, "current", "positive_rate", "White")
    assert white.denominator == (table[coded] == 5).sum()


def test_counts_of_applied_and_selected(anywhere):
    table = pd.DataFrame(
        {"g": [*"aabcd"], "applied": [50, 30, 40, 5, 9], "hired": [30, 18, 12, 0, None]}
    )
    options = {"group": "g", "count": "applied", "selected": "hired", "flag_means": "benefit"}
    result = audit(anywhere(table), **options)
    assert row(result.record.impact, group="b").ratio == 0.5  # the Guidelines' own example
    data = result.record.data
    assert (data.rows_read, data.rows_used, data.people, result.record.words.decision) == (
        5,
        4,
        125,
        "hired",
    )
    with pytest.raises(AuditError, match="31 of 30"):
        audit(anywhere(table.assign(hired=[0, 31, 1, 1, 1])), **options)


def test_one_column_of_cells(anywhere):
    table = pd.DataFrame(
        {"g": "a", "cell": ["TN", "fp", "False Negative", "TP"], "n": [4, 3, 2, 1]}
    )
    result = audit(anywhere(table), group="g", count="n", decision="cell", outcome="cell")
    assert result.record.counts[0].people == [4, 3, 2, 1, 0, 0]


@pytest.mark.parametrize("kind", [float, np.float32, str])
def test_an_outcome_that_is_an_amount(anywhere, kind):
    costs = pd.Series([0.1, 0.7, 5000, 0.69]).astype(kind).reindex(range(5))
    table = pd.DataFrame({"g": "a", "cost": costs, "d": [0, 1, 1, 0, 1]})
    result = audit(anywhere(table), group="g", decision="d", outcome="cost", positive=">=0.7")
    assert result.record.counts[0].people == [2, 0, 0, 2, 0, 1]
    assert result.record.words.no_outcome == "did not have “cost” ≥ 0.7"


def test_a_label_that_reads_like_a_bound_is_a_label(anywhere):
    table = pd.DataFrame({"g": "a", "cost": ["<1000", ">=1000", "<1000"], "d": [0, 1, 1]})
    result = audit(anywhere(table), group="g", decision="d", outcome="cost", positive=">=1000")
    assert result.record.counts[0].people == [1, 1, 0, 1, 0, 0]


def test_codes_of_ethnicity_are_not_guessed():
    table = pd.DataFrame({"race": ["White", "Black"] * 2, "e": [1, 2, 2, 3], "d": [0, 1, 1, 0]})
    options = {"group": "race", "decision": "d", "ethnicity": "e"}
    with pytest.raises(AuditError, match="none plainly says Hispanic"):
        audit(table, **options)
    groups = audit(table, **options, recode="e:1=Hispanic").record.groups
    assert row(groups, group="Hispanic or Latino").people == 1


def test_a_rule_by_group_reads_new_rows_as_the_audit_did(export):
    rng = np.random.default_rng(1)
    table = export[1].assign(
        s=lambda t: rng.random(620) * t.race / 4, y=lambda t: rng.random(620) < t.s
    )
    options = {"score": "s", "outcome": "y", "group": "race", "ethnicity": "ethnicity"}
    result = audit(table, **options, recode={"race": RACES})
    decided = result.rule("varying").apply(table[table.race > 1])
    assert decided.attrs["decisions"]["unseen_group"] == 0
    whole = result.rule("varying").apply(table)["flagged"].sum()
    assert whole == metric(result, "varying", "positive_rate").numerator
    later = audit(table[table.race > 1], rules=result)
    assert {group.group for group in later.record.groups} >= {"Asian", "Hispanic or Latino"}


def test_two_parts_of_one_file_are_two_periods(export, tmp_path):
    export[0].assign(year=[2025, 2026] * 300).to_csv(path := tmp_path / "a.csv", index=False)
    years = [
        audit(path, decision="hired", group="job", only={"year": year}, period=year)
        for year in (2025, 2026)
    ]
    assert [period.people for period in history(*years).record.periods] == [300, 300]


def test_only_a_plain_yes_is_hispanic():
    answers = ["Mexican", "Latina", "Neither Hispanic nor Latino", "Decline to state if Hispanic"]
    table = pd.DataFrame({"race": "White", "e": answers, "d": [0, 1, 1, 0]})
    groups = audit(table, group="race", decision="d", ethnicity="e").record.groups
    assert row(groups, group="Hispanic or Latino").people == 2
