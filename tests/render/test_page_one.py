"""Page one: its length, its links, its words, and what it tells a reader to do."""

import re
import subprocess

import numpy as np
import pandas as pd
import pypdf
import pytest
import tinyhtml5
from PIL import Image

from benchmarks.harms import HARMS, planted
from fairness_audit import AuditError, audit, history, load
from fairness_audit.render.documents import Documents
from fairness_audit.render.pages import Layout
from tests.tables import COLUMNS, ROOT, cells, people, selected

HIRING = {"decision": "hired", "group": "group", "flag_means": "benefit"}
PRIVATE = (
    r"--[a-z]|\b(lead|sizeable|tally|strata|stratum|in-sample|frontier|shrinkage|gate|strateg)"
)


def parsed(page):
    return tinyhtml5.parse(page, namespace_html_elements=False).find("body")


def page_of(result):
    """As it is printed, which draws each figure only once."""
    return parsed(Documents(result.record, Layout()).page(for_print=True))


def part(page, id):
    return page.find(f".//*[@id='{id}']")


def text(element):
    return " ".join(" ".join(element.itertext()).split())


def numbers(words):
    """With their per cent signs, and without the numbers of tables or those in names."""
    words = re.sub(
        r"“.*?”|(Table|Figure|Section|Law) \d+|EEO-1|\d{4} Q\d|\b[a-zA-Z_]+\d+", "", words
    )
    return set(re.findall(r"\d[\d,]*(?:\.\d+)?%?(?<!,)", words))


def answer(result):
    return text(part(page_of(result), "summary").find(".//p[@class='answer']"))


def steps(result):
    return [text(item) for item in part(page_of(result), "summary").find("ul")]


def assert_numbers_stand_again(page):
    summary = part(page, "summary")
    assert 0 < len(summary.find("ol")) <= 4
    for item in summary.iter("li"):
        link = item.find("a")
        target = text(part(page, link.get("href")[1:])) if link is not None else ""
        assert numbers(text(item)) <= numbers(target) | {"95%"}, text(item)
    elsewhere = numbers(
        " ".join(text(each) for each in page.iter("section") if each is not summary)
    )
    assert not numbers(text(summary.find("div").find("p")))
    for figure in summary.iter("img"):
        assert numbers(re.sub(r"Bars.*?intervals", "", figure.get("alt"))) <= elsewhere | {
            "0.000"  # the reference's gap to itself
        }
    for body in summary.iter("tbody"):
        assert numbers(text(body)) <= elsewhere


def messy(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.choice([150, 900, 4000]))
    frame = people(size, "abcde"[: rng.integers(2, 6)], seed, 3)
    frame = frame.assign(
        job=rng.choice(["x", "y"], size),
        w=rng.lognormal(0, 0.5, size),
        on=rng.choice(["2026-02-01", "2026-05-01", "2026-08-01"], size),
    )
    frame.loc[(frame.on > "2026-06") & (frame.group == "a"), "score"] *= rng.choice([1, 0.5])
    for column in ("score", "outcome", "group"):
        frame.loc[(frame.index % 3 == 0) & (frame.group == "b") & (rng.random() < 0.3), column] = (
            None
        )
    frame.loc[: rng.choice([-1, 2, 14]), "group"] = "few"
    choices = {
        "group": ["group", ["group", "sex"]],
        "cutoff": [None, 0.5, 0.5, 0.8],
        "flag_means": [None, "benefit", "harm"],
        "within": [None, None, "job"],
        "weight": [None, None, "w"],
        "standard": [None, None, "uniform-guidelines", "nyc-ll144", "fair-lending"],
        "tolerance": [None, {"accuracy": 0.1}, {"mcc": 0.1}, {"sensitivity_ratio": 0.8}],
        "primary": [None, None, "ppv", "f1"],
        "strategy": [None, None, "best-single"],
        "suppress_below": [None, None, 11],
        "every": [None, None, "quarter"],
    }
    options = {name: own[rng.integers(len(own))] for name, own in choices.items()}
    return frame, COLUMNS | options | {"date_column": options["every"] and "on"}


@pytest.mark.parametrize("harm", list(HARMS)[::3])
def test_a_planted_harm_is_the_answer_and_its_numbers_stand_again(harm):
    case = planted(harm, 0)
    page = page_of(audit(case.frame, **case.options))
    assert f"“{case.harmed[1]}”" in text(part(page, "summary").find("div").find("p"))
    assert_numbers_stand_again(page)


@pytest.mark.parametrize("seed", range(10))
def test_any_audit_links_its_numbers_and_speaks_in_the_users_words(seed, tmp_path):
    frame, options = messy(seed)
    names = {"score": "p_raw", "outcome": "y_raw", "group": "g_raw", "job": "j_raw", "w": "w_raw"}
    for role in ("score", "outcome", "within", "weight"):
        options[role] = names.get(options[role])
    options["group"] = [names.get(name, name) for name in np.atleast_1d(options["group"]).tolist()]
    used = {options[role] for role in ("score", "outcome", "within", "weight")} | {"g_raw"}
    labels = {name: f"label {name[0]}" for name in used if name}
    words = {"decision_name": "approved", "outcome_name": "repaid the loan", "label": labels}
    result = audit(frame.rename(columns=names), **options, **words)
    page = page_of(result)
    assert_numbers_stand_again(page)
    assert not re.search(PRIVATE, text(part(page, "summary")))
    part(page, "provenance").clear()
    drawn = " ".join(image.get("alt") for image in page.iter("img"))
    others = [path for path in result.save(tmp_path, format="html") if path.name != "report.html"]
    documents = [
        text(page),
        drawn,
        *(text(parsed(path.read_text("utf-8")).find("main")) for path in others),
    ]
    documents.append(result.card(tmp_path / "card")[0].read_text("utf-8").split("\n---\n")[1])
    for document in documents:
        assert not re.findall(
            r".{20}(?:[Ff]lag|_raw|(?:had|have) the outcome|\s--[a-z]).{20}", document
        )


def test_a_history_links_its_numbers():
    counted = {"decision": "flagged", "outcome": "outcome", "group": "group", "count": "people"}
    quarters = [
        audit(
            cells(a=(400, 100, 100, 400), b=(400 - more, 100 + more, 100, 400)),
            **counted,
            period=period,
        )
        for more, period in ((0, "2026 Q1"), (150, "2026 Q2"))
    ]
    frame = parsed(history(quarters)._repr_html_()).find("iframe")
    page = parsed(frame.get("srcdoc"))
    summary = part(page, "summary")
    assert "“b” (group) has done worse since 2026 Q2. Fails" in text(summary)
    assert "Find out what changed for “b”" in text(summary) and summary.find("figure") is not None
    first = summary.find("ol")[0]
    assert (
        {"50.0%", "20.0%"}
        <= numbers(text(first))
        <= numbers(text(part(page, first.find("a").get("href")[1:])))
    )


def test_compas_is_short_and_its_pages_are_full(shared, tmp_path, tool):
    columns = {"score": "decile_score", "outcome": "two_year_recid", "group": ["race", "sex"]}
    result = audit(shared / "compas.csv", **columns, cutoff=5, flag_means="harm")
    (path,) = result.save(tmp_path, format="pdf")
    pdf = pypdf.PdfReader(path)
    appendix = pdf.get_destination_page_number(pdf.named_destinations["appendix"])
    assert appendix <= 7 and len(text(part(page_of(result), "summary")).split()) <= 350
    subprocess.run(
        [tool("pdftoppm"), "-r", "20", "-l", str(appendix), "-gray", path, tmp_path / "p"],
        check=True,
    )
    for picture in tmp_path.glob("p*.pgm"):
        with Image.open(picture) as image:
            inked = (np.asarray(image)[: int(0.92 * image.height)] < 240).any(axis=1)
        assert np.flatnonzero(inked).max() > 0.6 * len(inked)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"decision": "result", "flagged": "Hired"}, "37.0% of women were hired (370 of 1,000)"),
        ({"decision": "is_approved"}, "37.0% of women were approved"),
        ({"decision": "next", "flagged": "Interview"}, "were marked “Interview”"),
        ({"decision": "d"}, "were selected"),
        ({"decision": "d", "decision_name": "Offered a place"}, "were offered a place"),
    ],
)
def test_the_decision_is_named_from_the_data(options, said):
    frame = selected(F=(370, 1000), M=(550, 1000)).rename(columns={"group": "sex"})
    yes = options.get("flagged")
    frame[options["decision"]] = frame.hired.map({1: yes, 0: "Other"}) if yes else frame.hired
    assert said in text(
        part(page_of(audit(frame, group="sex", flag_means="benefit", **options)), "summary")
    )


def test_words_that_name_nothing_are_refused():
    with pytest.raises(AuditError, match='"grup", which is not a column that is read'):
        audit(people(), **COLUMNS, label={"grup": "race"})
    with pytest.raises(AuditError, match="outcome_name= needs a column"):
        audit(selected(a=(1, 9)), **HIRING, outcome_name="stayed")


def test_the_next_steps_follow_from_the_findings_and_the_standard():
    failing = audit(selected(a=(500, 1000), b=(250, 1000)), **HIRING, standard="uniform-guidelines")
    assert (
        "why “b” was hired less often" in steps(failing)[0]
        and "validation study" in steps(failing)[1]
    )
    thin = audit(selected(a=(30, 60), b=(28, 60)), **HIRING, standard="uniform-guidelines")
    assert re.search(r"gather about [\d,]+ more people", steps(thin)[0])
    assert "too few people" in answer(thin) and "validation" not in " ".join(steps(thin))
    jobs = pd.concat(
        selected(a=(300, 600), b=(hired, 600)).assign(job=job)
        for job, hired in (("Cook", 150), ("Clerk", 300))
    )
    assert "Look at job “Cook”" in " ".join(steps(audit(jobs, **HIRING, within="job")))


def test_a_handful_of_people_makes_no_headline_and_stretches_no_axis():
    result = audit(selected(a=(1960, 2000), b=(1955, 2000), few=(0, 4)), **HIRING)
    summary = part(page_of(result), "summary")
    assert "handful" in answer(result) and not re.search(r"\b0\.0%", text(summary))
    assert "few" not in summary.find("figure").find("img").get("alt")
    assert result.plot("groups").axes[0].get_xlim()[0] > 0.9


@pytest.mark.parametrize("standard", ["uniform-guidelines", "nyc-ll144", "fair-lending"])
def test_a_filing_has_no_thresholds_by_group_unless_they_are_asked_for(standard):
    options = {**COLUMNS, "cutoff": 0.5, "flag_means": "benefit", "standard": standard}
    result = audit(people(), **options)
    page = Documents(result.record, result._layout({})).page(for_print=True)
    assert (
        "hresholds by group" not in page and "size: letter" in page and not result.record.frontier
    )
    first = list(parsed(page).iter("section"))[1]
    assert first.get("id") == ("categories" if standard == "nyc-ll144" else "selection")
    assert "varying" not in set(
        audit(people(), rules=audit(people(), **COLUMNS), standard=standard).rules.strategy
    )
    asked = audit(people(), **options, strategy="varying", paper="a4")
    assert "varying" in set(asked.rules.strategy) and asked._layout({}).paper == "a4"


def test_hints_are_in_the_terminal_alone(command):
    people().to_csv("t.csv", index=False)
    printed = command(
        "run t.csv --score score --outcome outcome --group group --format json --out r"
    )[1]
    assert "Hint: For impact ratios, give --flag-means" in printed
    page = page_of(load("r"))
    part(page, "provenance").clear()
    assert "--" not in text(page)


def test_a_record_of_format_1_keeps_its_findings_on_page_one():
    result = load(ROOT / "tests" / "stored" / "version-1.json")
    summary = text(part(page_of(result), "summary"))
    assert all(f.headline in summary for f in result.record.findings if f.rank)


def test_a_template_that_replaces_nothing_is_pointed_out(example, tmp_path):
    (tmp_path / "sumary.html").write_text("", encoding="utf-8")
    with pytest.warns(UserWarning, match="sumary.html .* replaces no template"):
        Documents(example.record, Layout(templates=tmp_path)).page(for_print=True)
