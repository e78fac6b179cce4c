"""A user's own standard."""

from pathlib import Path

import pytest

from fairness_audit import AuditError, Standard, audit, load
from tests.tables import cells

COUNTED = {"decision": "flagged", "outcome": "outcome", "group": "group", "count": "people"}
TABLE = cells(a=(900, 100, 100, 900), b=(700, 300, 400, 600))  # F1 is 0.90 and 0.63
SETTINGS = """
data = "t.csv"
decision = "flagged"
outcome = "outcome"
group = "group"
count = "people"
gate = "current"
standard = ["eu-ai-act", {name = "house", tolerance = {f1 = 0.1}}]
"""


@pytest.mark.parametrize(("limit", "status"), [(0.1, 1), (0.27, 3), (0.4, 0)])
def test_its_limits_decide_the_gate(limit, status):
    policy = Standard(name="house", tolerance={"f1": limit})
    assert audit(TABLE, **COUNTED, standard=policy, gate="current").exit_status == status


def test_the_record_holds_all_of_it(tmp_path):
    policy = Standard(
        name="house", title="Model <risk>", description="Section 4.", requirements=["An owner"]
    )
    audit(TABLE, **COUNTED, standard=[policy]).save(tmp_path / "one", format="json")
    (page,) = load(tmp_path / "one").save(tmp_path / "two", format="html")
    assert all(
        text in page.read_text("utf-8") for text in ("Model &lt;risk", "Section 4.", "An owner")
    )


def test_it_can_stand_in_the_settings_file_and_be_verified(command):
    TABLE.to_csv("t.csv", index=False)
    Path("audit.toml").write_text(SETTINGS, encoding="utf-8")
    assert command("run --config audit.toml --format json --out r")[0] == 1
    assert command("verify r t.csv")[1].startswith("Verified: all")


@pytest.mark.parametrize(
    ("standard", "message"),
    [
        ({"name": "house"}, "a tolerance or a requirement"),
        ({"name": "nyc-ll144", "requirements": ["x"]}, "a name of its own"),
        ({"name": "house", "tolerance": {"f9": 0.1}}, "not known"),
        ({"name": "house", "limits": {}}, "limits"),
    ],
)
def test_a_standard_that_says_nothing_clear_is_refused(standard, message):
    with pytest.raises(AuditError, match=message):
        audit(TABLE, **COUNTED, standard=standard)
