from pathlib import Path

import pytest
from huggingface_hub import ModelCard

from fairness_audit import AuditError
from fairness_audit.render.card.edit import END, START, with_section

THEIRS = "{task: {type: t}, dataset: {type: d, name: D}, metrics: [{type: accuracy, value: 0.50}]}"
CARDS = {
    "empty": "",
    "no front matter": "# Title\n\nText with no end of line",
    "empty front matter": "---\n---\nText\n",
    "only front matter": "---\nlicense: mit\n---",
    "only comments": "---\n# a comment\n---\n",
    "no index": "---\nlicense:   'mit'  # why\ntags: [a,   b]\n\n# the end\n---\nText\n",
    "indented": "---\n  license: mit\n---\n",
    "flow": "---\n{license: mit}\n---\n",
    "null index": "---\nmodel-index:  # to do\nlicense: mit\n---\n",
    "no results": "---\nmodel-index:\n- name: é😀 # mine\nlicense: mit\n---\n",
    "null results": "---\nmodel-index:\n- results:\n  name: m\n---\n",
    "flow results": f"---\nmodel-index: [{{name: m, results: [{THEIRS}, ]}}]\n---\n",
    "two models": f"---\nmodel-index:\n- name: a\n  results: [{THEIRS}]\n- name: m\n  results:\n"
    f"  - {THEIRS}\n---\n",
    "wide": """---
model-index:
    -   name: "m"
        results:
            # theirs
            -   task: {type: t}
                dataset: &data
                    type: d
                    name: D
                metrics:
                    -   type: f1
                        value: 0.90   # good
                        name: |
                            two
                            lines

            -   task: {type: u}
                metrics: [{type: f1, value: 1}]
                dataset: *data
# about the licence
license: mit
---
Text
""",
    "ends in a block of text": "---\nmodel-index:\n- name: m\n  results:\n  - task: {type: t}\n"
    "    metrics: []\n    dataset:\n      type: d\n      name: |\n        D\nlicense: mit\n---\n",
    "quoted markers": f"```text\n{START}\n```\nUse `{END}`.\n",
}


def updated(text, value=0.25):
    metrics = [{"type": "ours", "name": n, "value": value, "args": {"low": 1e-7}} for n in "ab"]
    dataset = {"type": "x", "name": "X", "config": "fairness-audit"}
    result = {"task": {"type": "t"}, "dataset": dataset, "metrics": metrics}
    section = f"{START}\nIt is {value}.\n{END}"
    return with_section(text.encode(), section, "m", result, Path("README.md")).decode()


def ours(text):
    rows = ModelCard(text).data.eval_results
    return [(r.metric_value, r.metric_args["low"]) for r in rows if r.metric_type == "ours"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", CARDS)
def test_an_update_only_adds_and_a_second_changes_only_our_figures(name, newline):
    before = CARDS[name].replace("\n", newline)
    after = updated(before)
    letters = iter(after)
    assert all(letter in letters for letter in before)
    assert ours(after) == [(0.25, 1e-7)] * 2
    assert updated(after) == after
    assert updated(after, 0.75) == after.replace("0.25", "0.75")
    if "\r" in before:
        assert after.count("\n") == after.count("\r\n")


def test_our_result_goes_in_as_one_block_of_lines():
    head, mark, tail = CARDS["wide"].partition("# about")
    after = updated(CARDS["wide"])
    assert after.startswith(head + "            - task:\n")
    assert after.endswith(f"}}}}\n{mark}{tail}\n{START}\nIt is 0.25.\n{END}\n")


def test_text_and_results_after_ours_are_kept():
    theirs = f"      # a remark\n      - {THEIRS}\n---\n"
    mine = updated("\ufeff# Title\n").replace("}}\n---\n", "}}\n" + theirs) + "More.\n"
    assert mine.startswith("\ufeff---\n")
    assert theirs in mine
    assert updated(mine, 0.75) == mine.replace("0.25", "0.75")


def test_our_metrics_are_found_after_hugging_face_rewrites_the_card():
    rewritten = str(ModelCard(updated(CARDS["flow results"])))
    after = updated(rewritten, 0.75)
    assert ours(after) == [(0.75, 1e-7)] * 2
    assert len(ModelCard(after).data.eval_results) == 3


def test_an_empty_index_is_filled_and_the_cards_task_is_used():
    after = updated("---\npipeline_tag: text-classification\nmodel-index: []\n---\n")
    assert ModelCard(after).data.eval_results[0].task_type == "text-classification"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (f"{START}\n", "has start\\."),
        (f"{END}\n{START}\n", "has end, start"),
        (f"{START}\n{END}\n{START}\n{END}\n", "Mend the markers"),
        ("```\ncode\n", "block of code never ends"),
        ("---\nlicense: mit\n", "front matter never ends"),
        ("---\ntags: [a\n---\n", "not valid YAML"),
        ("---\na: 1\na: 2\n---\n", "not valid YAML"),
        ("---\n- a\n---\n", "key: value"),
        ("---\nmodel-index: 3\n---\n", "not a list of models"),
        ("---\nx: &x [{name: m}]\nmodel-index: *x\n---\n", "without anchors"),
        ("---\nmodel-index: &x [{name: m}]\nx: *x\n---\n", "without anchors"),
        ("a\0b", "not UTF-8"),
    ],
)
def test_a_broken_card_is_refused(text, problem):
    with pytest.raises(AuditError, match=f"README.md, which is unchanged: .*{problem}"):
        updated(text)
