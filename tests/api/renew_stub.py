"""Write the stub of `audit()` again, after a change to the settings."""

from fairness_audit.api.keywords import stub
from tests.tables import ROOT

STUB = ROOT / "audit" / "api" / "entry.pyi"

if __name__ == "__main__":
    STUB.write_text(stub(), encoding="utf-8")
