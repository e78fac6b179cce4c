"""Reading for `apply`."""

import numpy as np
import pandas as pd

from fairness_audit.read import read, read_for_decisions, scores_and_groups
from fairness_audit.settings.model import Settings


def test_nothing_is_dropped(tmp_path, names):
    source = tmp_path / "in.csv"
    source.write_text('Title\n\nid;s;g;note\n001;1,10;NA;"a;b"\n002;;b;\n003;0,5;;\nTotal;1,6;;\n')
    settings = Settings(score="s", group=["g"], outcome="not there")
    table, scores, (groups,) = read_for_decisions(source, settings)
    assert table.iloc[0].to_dict() == {"id": "001", "s": "1,10", "g": "NA", "note": "a;b"}
    np.testing.assert_array_equal(scores, [1.1, np.nan, 0.5, np.nan])
    assert names(groups) == ["NA", "b", None, None]
    assert read_for_decisions(source, Settings(score="s"))[2] == ()


def test_each_row_gets_its_persons_values(messy, names):
    settings = Settings(score="the.score", group=['ra"ce`'], id="person")
    scores, (groups,) = scores_and_groups(messy, settings)
    rows = pd.DataFrame({"id": messy.person, "s": scores, "g": names(groups)})
    persons = rows[rows.id != "NULL"].drop_duplicates().dropna(subset="s")
    audited = read(messy, settings)
    assert persons.s.tolist() == audited.score.tolist()
    assert persons.g.fillna("").tolist() == [name or "" for name in names(audited.attributes[0])]
    np.testing.assert_array_equal(scores[rows.id == "NULL"], messy["the.score"][rows.id == "NULL"])
