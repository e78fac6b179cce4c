"""The HTML in headless Chromium."""

import os
from pathlib import Path

import pytest

from fairness_audit import audit
from tests.tables import COLUMNS, STRATA, metric, spread

EXPLORED = ("positive_rate", "accuracy", "false_positive_rate", "false_negative_rate")


@pytest.fixture(scope="module")
def browser(tool):
    chromium = tool("chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def report(example, tmp_path_factory):
    return example.save(tmp_path_factory.mktemp("html"), format="html")[0]


def opened(browser, path, **options):
    page = browser.new_context(offline=True, **options).new_page()
    page.goto(path.as_uri())
    return page


def assert_agrees(page, result, strategy):
    rows = [
        row.locator("td").all_inner_texts()[1:] for row in page.locator("#explorer tbody tr").all()
    ]
    shown = [float(cell.removesuffix("%")) for row in rows for cell in row]
    expected = [
        metric(result, strategy, name, g).value for g in (*"abc", None) for name in EXPLORED
    ]
    expected += [spread(result, strategy, name).value for name in EXPLORED]
    assert shown == pytest.approx([100 * value for value in expected], abs=0.0501)


def test_the_explorer_agrees_with_the_engine_and_works_by_keyboard(browser, report, example):
    page = opened(browser, report)
    assert_agrees(page, example, "single")
    slider, line = page.locator("#explorer-slider"), page.locator("#explorer line").first
    before = line.get_attribute("x1")
    for _ in range(17):
        slider.press("ArrowLeft")
    assert line.get_attribute("x1") != before
    cutoff = example.record.sweep.steps[int(slider.input_value())].thresholds[0]
    assert_agrees(page, audit(STRATA, **COLUMNS, cutoff=cutoff), "current")

    page.locator("[value=cutoff]").press("ArrowRight")
    assert_agrees(page, example, "varying")
    slider.press("ArrowRight")
    weight = next(s.setting for s in example.record.shrinkage_path.steps[5:] if s.cells)
    assert_agrees(page, audit(STRATA, **COLUMNS, shrinkage=weight), "varying")


def test_the_report_is_whole_without_javascript(browser, report):
    page = opened(browser, report, java_script_enabled=False)
    assert page.locator("#explorer").is_hidden() and "40.2" in page.locator("#summary").inner_text()


@pytest.mark.parametrize("width", [360, 1200])
def test_pages_fit_the_screen_and_pass_axe(browser, report, awkward, width):
    axe = os.environ.get("AXE_CORE")
    if not (axe or os.environ.get("FAIRNESS_AUDIT_ALL_TESTS")):
        pytest.skip("AXE_CORE does not name axe.min.js")
    for path in (report, awkward / "report.html", awkward / "public-summary.html"):
        page = opened(browser, path, viewport={"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.evaluate(Path(axe).read_text(encoding="utf-8"))
        violations = page.evaluate("axe.run().then(result => result.violations)")
        assert [(v["id"], v["nodes"][0]["html"][:120]) for v in violations] == []
