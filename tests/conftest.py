import os
import shlex
import shutil
from pathlib import Path

import pytest

from fairness_audit import audit
from fairness_audit.cli import main
from tests.tables import AWKWARD_NAMES, COLUMNS, STRATA, people

SHARED = Path(__file__).parents[2] / "shared" / "data"

os.environ["FAIRNESS_AUDIT_DEBUG"] = "1"  # a crash must not pass for a clear error


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets, which the project does not ship."""
    if not SHARED.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return SHARED


@pytest.fixture(scope="session")
def example():
    return audit(STRATA, **COLUMNS, date="2027-01-02")


@pytest.fixture(scope="session")
def compas(shared):
    return audit(
        shared / "compas.csv",
        score="decile_score",
        outcome="two_year_recid",
        group=["race", "sex"],
        cutoff=5,
        flag_means="harm",
        reference="race=Caucasian",
        standard="uniform-guidelines",
        strategy=["single", "varying", "quantile"],
    )


@pytest.fixture(scope="session")
def tool():
    """Find a program, or skip. In CI, where all are installed, a missing one is a failure."""

    def find(name):
        path = shutil.which(name)
        if path is None:
            (pytest.fail if os.environ.get("FAIRNESS_AUDIT_ALL_TESTS") else pytest.skip)(
                f"{name} is not installed"
            )
        return path

    return find


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run the command in an empty folder. Gives its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        status = main(shlex.split(line))
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """A saved audit with every section and format, whose names try to act or to overflow."""
    names = [*AWKWARD_NAMES, "A group whose name runs on and on to sixty characters in all"]
    folder = tmp_path_factory.mktemp("awkward")
    result = audit(
        people(1400, names, decimals=3),
        **COLUMNS,
        cutoff=0.5,
        flag_means="benefit",
        within="sex",
        tolerance="accuracy=0.1",
        standard=["uniform-guidelines", "nyc-ll144", "fair-lending", "eu-ai-act"],
        strategy=["single", "varying", "quantile", "best-varying"],
        system='</title><script>alert(1)</script> "; }',
        purpose="A long purpose. " * 40,
        auditor="<i>An auditor</i>",
    )
    result.save(folder, format=["html", "pdf", "json", "xlsx", "csv"])
    return folder
