"""Several models give the same figures by every way in."""

import pytest

from fairness_audit import AuditError, audit
from fairness_audit.read.engines import query
from tests.analyses.test_models import BASE, models
from tests.tables import figures

OPTIONS = {"score": ["old", "fair"], "cutoff": 0.5, "decision": "mitigated", **BASE}


def test_the_same_figures(anywhere):
    table = models(1500).round(2).assign(mitigated=lambda t: t.like > 0.5)
    table.loc[:9, "fair"] = None
    assert figures(audit(anywhere(table), **OPTIONS)) == figures(audit(table, **OPTIONS))


def test_too_many_mixes_of_scores_are_refused(source_in, monkeypatch):
    monkeypatch.setattr(query, "MOST_ENTRIES", 10)
    monkeypatch.setattr(query, "MOST_PAIRED_SCORES", 100)
    with pytest.raises(AuditError, match="at most 50 people"):
        audit(source_in("duckdb", models(200).assign(mitigated=1)), **OPTIONS)
