"""The analysis in docs/architecture.md, added to a copy of the package."""

import os
import re
import shutil
import subprocess
import sys

import pandas as pd

from tests.tables import ROOT, STRATA

SCRIPT = """
import sys
from fairness_audit import audit, load

result = audit(sys.argv[1], score="score", outcome="outcome", group="group", cutoff=0.5)
result.save("first", format="json")
load("first").save("full", format=["html", "csv"])
load("first").save("public", format="html", suppress_below=11)
"""


def test_a_folder_and_a_template_reach_the_record_report_workbook_and_withholding(tmp_path):
    package = tmp_path / "fairness_audit"
    shutil.copytree(ROOT / "audit", package)
    shutil.copytree(ROOT / "templates", package / "templates")
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    for text, name in re.findall(r"```(?:py|jinja)\n(\{?# (\S+).*?)```", manual, re.DOTALL):
        path = package / name.removeprefix("audit/")
        path.parent.mkdir(exist_ok=True)
        assert not path.exists()
        path.write_text(text, encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", SCRIPT, STRATA], cwd=tmp_path, env=environment, check=True
    )

    flagged = (pd.read_csv(STRATA).score >= 0.5).sum()
    full, public = ((tmp_path / f / "report.html").read_text("utf-8") for f in ("full", "public"))
    assert pd.read_csv(tmp_path / "full" / "table-workload.csv").cases[0] == flagged
    assert f"{flagged} cases would need review" in full and f"<p>current: {flagged}</p>" in full
    assert "need review" not in public and "the workload" in public
