from fairness_audit import audit
from fairness_audit.withhold import withhold
from tests.tables import selected

HIRING = {"decision": "hired", "group": "group", "flag_means": "benefit"}


def test_the_group_that_a_finding_is_about_stays_in_view():
    frame = selected(a=(1000, 2000), b=(490, 1000), harmed=(125, 500), tiny=(2, 5))
    whole = audit(frame, **HIRING).record
    shown = withhold(whole, 11, rest=whole)
    assert [group.group for group in shown.groups] == [None, "a", "harmed"]


def test_six_people_cost_a_card_no_group(tmp_path):
    result = audit(selected(a=(5000, 10000), b=(300, 1000), c=(2, 6)), **HIRING)
    result.save(tmp_path, format="card")
    assert "| b | 1,000 |" in (tmp_path / "model-card.md").read_text(encoding="utf-8")


def test_a_withheld_gap_never_becomes_an_all_clear():
    frame = selected(a=(1000, 2000), b=(500, 1000), harmed=(0, 40), other=(30, 60))
    shown = withhold(audit(frame, **HIRING).record, 50)
    assert [f.code for f in shown.findings if f.rank == 1] == ["gap_withheld"]
    assert not any(f.headline.startswith("No ") or "harmed" in f.message for f in shown.findings)


def test_a_report_renders_with_every_group_withheld(tmp_path):
    result = audit(selected(a=(2, 4), b=(1, 5)), **HIRING, suppress_below=6)
    (page,) = result.save(tmp_path, format="html")
    assert "The tables leave out" in page.read_text(encoding="utf-8")
