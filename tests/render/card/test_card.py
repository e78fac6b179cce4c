import numpy as np
import pandas as pd
import pytest
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt

from fairness_audit import AuditError, audit
from fairness_audit.cli import main
from fairness_audit.render.card.edit import END, START

NAMES = [
    "<b>x</b>", "$10% - $20%", "_other_", "=1+1", "a|b", "{{7*7}}", END, "no", "1e3", "a\\",
    "[a](b)", '"q": #', "&amp;", "`c`",
]  # fmt: skip
OPTIONS = {"score": "p", "outcome": "y", "group": ["g", "sex"], "flag_means": "harm"}


def people(sizes):
    rng = np.random.default_rng(1)
    group = np.repeat(list(sizes), list(sizes.values()))
    p = rng.random(len(group))
    sex = np.resize(["F", "M"], len(group))
    return pd.DataFrame({"p": p, "y": rng.random(len(group)) < p, "g": group, "sex": sex})


@pytest.fixture(scope="module")
def table():
    return people({"A": 300, "B": 200, "Rare": 10, "Scarce": 40})


@pytest.fixture(scope="module")
def result(table):
    return audit(table, **OPTIONS, cutoff=0.5)


def card_text(result, folder, **options):
    return result.card(folder, **options)[0].read_text(encoding="utf-8")


def test_names_stay_text_and_every_group_loads_under_its_own(tmp_path):
    table, purpose = people(dict.fromkeys(NAMES, 40)), f"a\n{END}\n---\n# b\u2028c"
    result = audit(table, **OPTIONS | {"group": "g"}, cutoff=0.5, purpose=purpose, system=purpose)
    text = card_text(result, tmp_path)
    assert card_text(result, tmp_path) == text
    card = ModelCard(text)
    assert card.data.model_name == purpose
    right = ((table.p >= 0.5) == table.y).groupby(table.g).mean()
    for loaded in (card, ModelCard(str(card))):
        values = {row.metric_name: row.metric_value for row in loaded.data.eval_results}
        assert len(values) == len(loaded.data.eval_results)
        assert [values[f"Accuracy (g: {name})"] for name in right.index] == pytest.approx(right)
    assert card.text.count(END) == 1
    tokens = MarkdownIt("commonmark").enable("table").parse(card.text)
    cells = [[(part.type, part.content) for part in t.children or []] for t in tokens]
    assert [name for name in NAMES if [("text", name)] not in cells] == []
    assert [("text", "b c")] not in cells


def test_a_card_withholds_by_default_and_the_record_does_not(result, tmp_path):
    texts = {p.name: p.read_text("utf-8") for p in result.save(tmp_path, format=["card", "json"])}
    assert [name for name, text in texts.items() if "Rare" in text] == ["audit.json"]
    assert "The withheld rows hold 50 people." in texts["model-card.md"]
    assert all(f"]({name})" in texts["model-card.md"] for name in texts if name.endswith(".svg"))
    assert "| Rare † | 10 |" in card_text(result, tmp_path, suppress_below=0)


def test_the_audit_sets_the_number(table, tmp_path):
    result = audit(table, **OPTIONS | {"group": "g"}, strategy="single", suppress_below=0)
    assert "| Rare † | 10 |" in card_text(result, tmp_path)


def test_it_names_its_rule(result, table, tmp_path):
    text = card_text(result, tmp_path)
    assert "A person is flagged when “p” is ≥ 0.5." in text
    assert f" | {((table.p >= 0.5) == table.y).mean() * 100:.1f}<br>(" in text
    assert "unlawful" not in text
    assert "Intended use" not in text
    text = card_text(result, tmp_path, strategy="varying")
    assert "Varying thresholds (varying), by g" in text
    assert "unlawful" in text
    assert "not the whole rule" in text
    assert "Under the current rule" not in text
    with pytest.raises(AuditError, match='Did you mean "varying"'):
        result.card(tmp_path, strategy="varing")


def test_decisions_alone_make_a_card(table, tmp_path):
    text = card_text(audit(table, decision="y", group="sex"), tmp_path)
    assert "The decisions are those recorded: yes in “y”." in text
    kinds = {row.metric_type for row in ModelCard(text).data.eval_results}
    assert kinds == {"positive_rate", "positive_rate_spread"}


def test_a_second_save_keeps_the_owners_words(result, tmp_path):
    result.save(tmp_path, format="card")
    card = tmp_path / "model-card.md"
    mine = card.read_bytes().replace(b"# Model card", b"# Mine") + b"\nMy notes.\n"
    card.write_bytes(mine)
    result.save(tmp_path, format="card")
    assert card.read_bytes() == mine


def test_a_figure_of_groups_now_withheld_is_removed(result, tmp_path):
    result.card(tmp_path, suppress_below=0)
    kept = result.card(tmp_path, suppress_below=160)
    assert sorted(tmp_path.iterdir()) == sorted(kept)
    assert not any("Rare" in path.read_text("utf-8") for path in kept)


def test_the_command_updates_a_readme_or_changes_nothing(result, tmp_path, capsys):
    result.save(tmp_path / "audit", format="json")
    readme = tmp_path / "README.md"
    command = ["card", str(tmp_path / "audit"), "--into", str(readme)]
    readme.write_text(f"# Mine\n{START}\n", encoding="utf-8")
    assert main(command) == 2
    assert "Mend the markers" in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["README.md", "audit"]

    readme.write_text("---\nlicense: mit\n---\n# Mine\n", encoding="utf-8")
    assert main(command) == 0
    first = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert main(command) == 0
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == first
    assert len(first) == 5
    assert ModelCard.load(readme).data.license == "mit"
