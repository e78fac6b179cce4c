"""Answers as people give them on forms."""

import pandas as pd
import pytest

from fairness_audit import audit
from fairness_audit.errors import AuditError
from fairness_audit.words import group_key
from tests.tables import people, selected

HIRING = {"decision": "hired", "group": "group", "flag_means": "benefit"}


@pytest.mark.parametrize(
    "answer",
    [
        "Declined to self-identify",
        "I do not wish to answer",
        "I don’t wish to self identify",
        "Choose not to disclose",
        "Did not self-identify",
    ],
)
def test_a_refusal_to_answer_is_no_category(answer):
    result = audit(selected(**{"a": (5, 10), "Not Hispanic": (4, 10), answer: (9, 9)}), **HIRING)
    assert [impact.group for impact in result.record.impact] == ["a", "Not Hispanic"]


def test_people_who_withdrew_can_be_left_out():
    frame = pd.DataFrame(
        {"hired": ["Hired", "Rejected", "Withdrew", "Hired"], "group": list("aabb")}
    )
    result = audit(frame, **HIRING, flagged="Hired", unknown="withdrew")
    assert [impact.rate for impact in result.record.impact] == [0.5, 1]


def test_a_final_full_stop_makes_no_new_group():
    result = audit(selected(**{"Female": (5, 10), "Female.": (1, 1), "Male": (4, 10)}), **HIRING)
    assert [(merge.group, merge.spellings) for merge in result.record.data.merges] == [
        ("Female", ["Female", "Female."])
    ]


NON_ANSWERS = [
    *("No race recorded", "No caste information"),
    *("Race Not Available", "Not Declared", "Missing/Unknown", "PATIENT DECLINED TO ANSWER"),
    *("I do not wish to answer. (United States of America)", "Unknown or Not Reported", "?"),
    *("Information not provided by applicant in mail, internet, or telephone application", "UNK"),
    *("Don’t know/Not sure", "Race/Ethnicity Unknown", "NOT_SPECIFIED", "9 - Refused", "(blank)"),
    *("Unable to obtain", "Unknown/Invalid", "Unknown / N/A", "Caste not stated", "[Not recorded]"),
    *("Prefer not to self-identify", "I'd rather not say", "Asked but unknown", "Undisclosed"),
    *("Unknown - patient refused", "I decline to identify my race", "I don't want to answer"),
    *("Left blank", "PreferNotToSay", "N/K", "NotStated", "UnKnown", "IDontKnow"),
]
GROUPS = [
    *("No disability declared", "Disability, unspecified"),
    *("Not Hispanic or Latino", "Asian, unspecified", "Other", "Non-binary", "No disability"),
    *("Not a veteran", "Two or More Races", "Other race", "Other (not specified)", "No religion"),
    *("I do not identify as a veteran", "Prefer to self-describe", "Missing limb", "Not listed"),
    *(
        "Hispanic - unspecified",
        "Patient",
        "No caste",
        "A/B",
        "B, unspecified",
        "No, I do not have a disability",
    ),
]
DOUBTFUL = [
    "Other/Unknown",
    "Not applicable",
    "Other or not stated",
    "N/A",
    "Not sure",
    "F/Unknown",
]


@pytest.mark.parametrize(
    ("label", "note"),
    [
        *((label, "taken_as_unknown") for label in NON_ANSWERS),
        *((label, None) for label in GROUPS),
        *((label, "maybe_unknown") for label in DOUBTFUL),
    ],
)
def test_non_answers_are_told_from_groups(read_columns, label, note):
    found = read_columns({"group": ["caste"]}, caste=["x", label])
    assert [each.code for each in found.data.notes] == [note] * bool(note)
    assert (label in found.attributes[0].labels) == (note != "taken_as_unknown")


def test_a_non_answer_among_numbers_or_outcomes(read_columns, names):
    ages, outcomes = ["30", "Age not reported", "40"], ["Yes", "Missing/Unknown", "Not reported"]
    found = read_columns({"bins": "group=35", "positive": "Yes"}, group=ages, outcome=outcomes)
    assert names(found.attributes[0]) == ["under 35", None, "35 and over"]
    assert found.outcome.tolist() == [1, 2, 0]


@pytest.mark.parametrize(
    "spellings",
    [
        ["Asian; White", "White; Asian"],
        ["Asian, White", "White,Asian"],
        ["1", "1.0"],
        ["White", "White\0"],
        ["White", "White\u200b"],
    ],
)
def test_spellings_of_one_group_are_merged_and_disclosed(read_columns, spellings):
    (merge,) = read_columns(group=spellings).data.merges
    assert (merge.group, merge.spellings) == (spellings[0], spellings)


@pytest.mark.parametrize(
    "labels",
    [
        ("001", "1"),
        ("1.10", "1.1"),
        ("1,5", "5,1"),
        ("Male/Female", "Female/Male"),
        ("a × b", "b × a"),
        ("White, Hispanic; Black, other", "White, other; Black, Hispanic"),
    ],
)
def test_different_groups_stay_apart(labels):
    assert len(set(map(group_key, labels))) == 2


def test_options_and_frozen_rules_match_any_spelling(tmp_path):
    frame = people(300, ["Asian; White", "1", "Black"])
    options = {"score": "score", "outcome": "outcome", "group": "group", "strategy": "varying"}
    first = audit(frame, **options, reference="group=1.0", prevalence={"White;Asian": 0.3})
    first.save(tmp_path, format="json")
    later = frame.replace({"group": {"Asian; White": "White; Asian", "1": "1.0"}})
    rule = first.rule("varying")
    assert rule.apply(later).flagged.tolist() == rule.apply(frame).flagged.tolist()
    assert rule.apply(later).attrs["decisions"]["unseen_group"] == 0
    again = audit(later, rules=tmp_path)
    counts = [sorted(row.people for row in each.record.counts) for each in (first, again)]
    assert counts[0] == counts[1]


def test_series_are_not_joined_by_their_labels():
    frame = people(60)
    columns = {"p": frame.score.sample(frac=1, random_state=0), "g": frame.group}
    with pytest.raises(AuditError, match='"p" and "g" have different indexes'):
        audit(columns, score="p", group="g")
    assert audit(columns | {"p": frame.score}, score="p", group="g").record.data.people == 60


@pytest.mark.parametrize(
    ("column", "labels"),
    [
        ("immigration_status", ["Undocumented", "Not documented", "NOT_DOCUMENTED", "Unverified"]),
        ("major", ["Undeclared", "Not declared", "Undeclared major", "Undecided", "Unclassified"]),
        ("asylum_status", ["Refused asylum", "Refused", "Asylum declined"]),
        ("vaccine", ["Not given", "Patient declined", "Opted out", "No response"]),
        ("disability_support", ["Not provided", "Declined", "No disability"]),
        ("religion", ["None", "None/Unknown", "No religion", "Unaffiliated", "Does not identify"]),
        ("status", ["Uninsured", "Unemployed", "Unmarried", "Unregistered", "Unlisted", "Refused"]),
        ("sex", ["X - Unspecified", "Indeterminate/Unknown"]),
        ("applicant_status", ["Declined"]),
        ("limb", ["Missing limb"]),
    ],
)
def test_what_can_be_a_real_group_stays_one(read_columns, column, labels):
    values = [*labels, "Unknown", "Missing", "Declined to say", "Don't know/Refused", "Not stated"]
    found = read_columns({"group": [column]}, **{column: values})
    assert set(found.attributes[0].labels) == set(labels)


@pytest.mark.parametrize("column", ["applicant_race-1", "PatientSex", "veteran_status"])
def test_a_refusal_to_say_who_one_is_needs_no_verb(read_columns, column):
    found = read_columns({"group": [column]}, **{column: ["a", "Refused", "Not provided"]})
    assert found.attributes[0].labels == ("a",)
