"""Two audits are never mixed in one folder."""

import pandas as pd
import pytest

from fairness_audit import AuditError, audit, load
from tests.tables import COLUMNS, STRATA, contents, people


@pytest.mark.parametrize("format", ["json", "xlsx"])
def test_an_audit_of_other_data_is_replaced_only_by_force(example, tmp_path, format):
    example.save(tmp_path, format=format)
    before = contents(tmp_path)
    other = audit(people(), **COLUMNS)
    with pytest.raises(AuditError, match=r"different data.*force=True"):
        other.save(tmp_path, format=format)
    assert contents(tmp_path) == before
    audit(STRATA, **COLUMNS, shrinkage=0.5).save(tmp_path, format=format)
    other.save(tmp_path, format=format, force=True)
    assert contents(tmp_path).keys() == before.keys() and contents(tmp_path) != before


def test_someone_elses_file_is_not_replaced(example, tmp_path):
    (tmp_path / "audit.json").write_text("{}")
    with pytest.raises(AuditError, match="force=True"):
        example.save(tmp_path, format="json")


def test_outdated_files_are_set_aside_and_current_ones_stay(example, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    example.save(tmp_path, format="json")
    example.save(tmp_path, format="xlsx")
    assert set(contents(tmp_path)) == {"audit.json", "tables.xlsx", "notes.txt"}
    with pytest.warns(UserWarning, match="Kept the earlier tables.xlsx"):
        audit(STRATA, **COLUMNS, shrinkage=0.5).save(tmp_path, format="json")
    assert (
        not (tmp_path / "tables.xlsx").exists()
        and (tmp_path / "superseded" / "tables.xlsx").exists()
    )
    assert load(tmp_path).record.settings["shrinkage"] == 0.5


def test_another_sheet_score_or_a_lost_decision_needs_force(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for seed, sheet in enumerate(("Q1", "Q2")):
            people(seed=seed).eval("other = score").to_excel(book, sheet_name=sheet)
    first = COLUMNS | {"sheet": "Q1", "review_decision": "Keep", "out": tmp_path, "format": "json"}
    audit(tmp_path / "book.xlsx", **first).save()
    for change in ({"sheet": "Q2"}, {"score": "other"}, {"review_decision": None}):
        with pytest.raises(AuditError, match="force=True"):
            audit(tmp_path / "book.xlsx", **first | change).save()


def test_force_never_leaves_the_full_audit_beside_a_withheld_one(example, tmp_path):
    example.save(tmp_path, format=["json", "csv"])
    with pytest.raises(AuditError, match="another folder"):
        audit(STRATA, **COLUMNS, suppress_below=70).save(tmp_path, format="json", force=True)


def test_a_table_of_the_users_is_never_taken_for_ours(example, tmp_path):
    (tmp_path / "table-2026.csv").write_text("mine")
    example.save(tmp_path, format="json")
    audit(STRATA, **COLUMNS, shrinkage=0.5).save(tmp_path, format="json")
    assert (tmp_path / "table-2026.csv").exists()
