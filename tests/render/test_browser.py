"""The HTML in headless Chromium and Firefox."""

import os
import shlex
from pathlib import Path

import pytest

from fairness_audit import audit, history
from fairness_audit.cli import build_parser
from fairness_audit.cli.options import given
from tests.tables import COLUMNS, STRATA, metric, people, row, spread

EXPLORED = ("positive_rate", "accuracy", "false_positive_rate", "false_negative_rate")
EVERY_STOP = """
const slider = document.getElementById("explorer-slider");
return Array.from({ length: +slider.max + 1 }, (_, stop) => {
  slider.value = stop;
  slider.dispatchEvent(new Event("input"));
  return (%s);
});
"""
SHOWN = """[
  document.getElementById("explorer-command").textContent,
  [...document.querySelectorAll("#explorer tbody tr")]
    .map((row) => [...row.cells].map((cell) => cell.textContent)),
]"""


@pytest.fixture(scope="module", params=["chromium", "firefox-esr"])
def browser(request, tool):
    webdriver = pytest.importorskip("selenium.webdriver")
    if request.param == "chromium":
        options, start = webdriver.ChromeOptions(), webdriver.Chrome
        service = webdriver.ChromeService(tool("chromedriver"))
        options.add_argument("--disable-background-networking")
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            options.add_argument("--no-sandbox")  # it refuses to start as root otherwise
    else:
        options, start = webdriver.FirefoxOptions(), webdriver.Firefox
        service = webdriver.FirefoxService(tool("geckodriver"))
    options.add_argument("--headless")
    options.binary_location, options.enable_bidi = tool(request.param), True
    with start(options=options, service=service) as driver:
        yield driver


def opened(browser, path, width=1200):
    size = {"width": width, "height": 700}
    browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=size)
    browser.get(path.as_uri())
    return browser.execute_script


def saved(result, tmp_path_factory):
    return result.save(tmp_path_factory.mktemp("html"), format="html")[0]


@pytest.fixture(scope="module")
def report(example, tmp_path_factory):
    return saved(example, tmp_path_factory)


@pytest.fixture(scope="module")
def eight(tmp_path_factory):
    """A report on eight groups, of which one is small, and the table behind it."""
    frame = people(330, "abcdefgh")
    table = tmp_path_factory.mktemp("table") / "eight.csv"
    frame[(frame.group != "h") | (frame.index < 130)].to_csv(table, index=False)
    result = audit(table, **COLUMNS, cutoff=0.5, flag_means="harm", strategy="single")
    return saved(result, tmp_path_factory), table


@pytest.fixture(scope="module")
def audited():
    """The audit that a printed command gives, kept for the second browser."""
    results = {}

    def run(command, table):
        if command not in results:
            options = given(build_parser().parse_args(shlex.split(command)[1:]))
            options |= {"data": table, "strategy": options.get("strategy", "current")}
            results[command] = audit(**options)
        return results[command]

    return run


def assert_agrees(rows, result, strategy):
    *groups, spreads = rows
    for name, _, *cells in groups:
        group = None if name == "Everyone" else name.removesuffix(" †")
        for cell, figure in zip(cells, EXPLORED, strict=False):
            value = metric(result, strategy, figure, group).value
            assert cell == "n/a" if value is None else abs(float(cell[:-1]) - 100 * value) < 0.0501
        if group and cells[4:]:
            impact = row(result.record.impact, strategy=strategy, group=group)
            assert name.endswith("†") == row(result.record.groups, group=group).small
            assert cells[4].endswith("‡") == bool(impact.below_four_fifths)
            ratio = cells[4].split()[0]
            assert (
                ratio == "n/a"
                if impact.ratio is None
                else abs(float(ratio) - impact.ratio) < 0.00501
            )
    expected = [100 * spread(result, strategy, name).without_small for name in EXPLORED]
    assert list(map(float, spreads[2:6])) == pytest.approx(expected, abs=0.0501)


def test_every_command_that_the_explorer_prints_gives_its_figures(browser, report, eight, audited):
    for page, table in ((report, STRATA), eight):
        stops = opened(browser, page)(EVERY_STOP % SHOWN)
        assert len(stops) > 15
        for command, rows in stops:
            assert_agrees(rows, audited(command, table), "current")


def test_the_explorer_works_by_keyboard_and_agrees_with_its_controls_after_back(
    browser, report, example, eight, audited
):
    run, keys = opened(browser, report), pytest.importorskip("selenium.webdriver").Keys
    assert_agrees(run(f"return {SHOWN}")[1], example, "single")
    browser.find_element("css selector", "[value=cutoff]").send_keys(keys.ARROW_RIGHT)
    assert_agrees(run(f"return {SHOWN}")[1], example, "varying")
    browser.find_element("id", "explorer-slider").send_keys(keys.ARROW_RIGHT)
    command, rows = run(f"return {SHOWN}")
    assert_agrees(rows, audited(command, STRATA), "varying")

    browser.get(eight[0].as_uri())
    browser.back()
    browser.execute_async_script("setTimeout(arguments[0], 50)")
    shown = run(f"return {SHOWN}")
    mode, stop = run(
        'return ["[name=mode]:checked", "#explorer-slider"]'
        ".map((selector) => document.querySelector(selector).value)"
    )
    assert f"--{mode}" in shown[0] and shown == run(EVERY_STOP % SHOWN)[int(stop)]


def test_the_explorer_serves_eight_groups_and_sixty(browser, eight, tmp_path_factory):
    colours = 'return [...document.querySelectorAll(".swatch")].map((s) => s.style.background)'
    assert len(set(opened(browser, eight[0])(colours))) == 8
    sixty = audit(people(3000, [f"g{n}" for n in range(60)]), **COLUMNS, strategy="single")
    run = opened(browser, saved(sixty, tmp_path_factory))
    assert len(run(colours)) == 24
    assert "24 largest of 60 groups" in browser.find_element("id", "explorer").text


def test_the_report_is_whole_without_javascript(browser, report, tmp_path):
    page = report.read_text(encoding="utf-8").replace(
        "script-src 'unsafe-inline'", "script-src 'none'"
    )
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    opened(browser, tmp_path / "page.html")
    assert not browser.find_element("id", "explorer").is_displayed()
    assert "from 40.2 to 12.4" in browser.find_element("id", "summary").text


def test_on_a_phone_heads_bands_and_labels_stay_while_a_table_scrolls(browser, awkward):
    moved, *in_view = opened(browser, awkward / "report.html", 390)("""
    const frame = document.querySelector("#results .frame");
    frame.scrollIntoView();
    frame.scrollTo(9999, 9999);
    const seen = (selector) => [...frame.querySelectorAll(selector)].some((element) => {
      const { left, top, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(left + 4, top + height / 2));
    });
    const nav = document.querySelector("nav").getBoundingClientRect();
    return [
      frame.scrollLeft > 0 && frame.scrollTop > 0,
      ...["thead th:last-child", "tr.band span", "tr:not(.band) th[scope=row]"].map(seen),
      nav.top === 0,
    ];
    """)
    assert moved and in_view == [True] * 4


def test_on_a_wide_screen_the_contents_and_heads_stay_in_view(browser, awkward):
    tops = opened(browser, awkward / "report.html", 1300)("""
    document.querySelector("#results tbody:last-child tr").scrollIntoView();
    return ["nav", "#results thead th"]
      .map((s) => document.querySelector(s).getBoundingClientRect().top);
    """)
    assert all(-1 <= top < 100 for top in tops)


def test_a_long_table_can_be_filtered(browser, awkward):
    opened(browser, awkward / "report.html")
    table = browser.find_element("css selector", "#results .table")
    table.find_element("tag name", "input").send_keys("_OTH")
    rows = table.find_elements("css selector", "tbody tr:not(.band)")
    assert {row.text.split()[0] for row in rows if row.is_displayed()} == {"_other"}


def test_a_figure_can_be_read_on_a_phone_with_names_in_any_script(browser, tmp_path_factory):
    start = "Applicants who were referred by the regional employment office of the district of "
    names = ["中文", "العربية", *(f"{start}{number}" for number in range(14))]
    page = saved(audit(people(1600, names), **COLUMNS, strategy="single"), tmp_path_factory)
    figures = opened(browser, page, 390)("""
    return [...document.querySelectorAll("figure img")].map((image) => {
      const bytes = Uint8Array.from(atob(image.currentSrc.split(",")[1]), (c) => c.charCodeAt(0));
      const svg = new DOMParser().parseFromString(new TextDecoder().decode(bytes), "image/svg+xml");
      const texts = [...svg.querySelectorAll("text")];
      const sizes = texts.map((text) => /[\\d.]+px/.exec(text.getAttribute("style")));
      const least = Math.min(...sizes.map(parseFloat));
      const scale = image.width / svg.documentElement.viewBox.baseVal.width;
      return [image.alt, least * scale, texts.map((text) => text.textContent).join(" ")];
    });
    """)
    assert all(pixels >= 9.5 for _, pixels, _ in figures)
    (histogram,) = (text for alt, _, text in figures if alt.startswith("Histogram"))
    assert all(name in histogram for name in ("中文", "العربية", *(f"of {n} " for n in range(14))))


def test_a_history_shows_the_periods_that_its_first_page_names(browser, shared, tmp_path):
    columns = {"score": "decile_score", "outcome": "two_year_recid", "group": "sex", "cutoff": 5}
    result = audit(shared / "compas.csv", **columns, date_column="screening_month", every="month")
    result.save(tmp_path, format="html")
    run = opened(browser, tmp_path / "history.html")
    summary = browser.find_element("id", "summary").find_element("css selector", "ol").text
    named = {
        period.label
        for period in result.record.over_time.history.periods
        if period.label in summary
    }
    for section in ("everyone", "by-1"):
        heads = run(
            f'return [...document.querySelectorAll("#{section} thead th")]'
            ".map((head) => head.textContent)"
        )
        assert len(named) > 2 and named <= set(heads)


@pytest.mark.parametrize("width", [360, 1200])
def test_pages_fit_the_screen_and_pass_axe(browser, report, awkward, width, tmp_path):
    axe = os.environ.get("AXE_CORE")
    if not (axe or os.environ.get("FAIRNESS_AUDIT_ALL_TESTS")):
        pytest.skip("AXE_CORE does not name axe.min.js")
    quarters = [audit(people(seed=q), **COLUMNS, cutoff=0.5, period=f"2026 Q{q}") for q in (1, 2)]
    pages = [report, awkward / "report.html", awkward / "public-summary.html"]
    for path in (*pages, *history(quarters).save(tmp_path, format="html")):
        run = opened(browser, path, width)
        assert run("return document.documentElement.scrollWidth") <= width
        run(Path(axe).read_text(encoding="utf-8") + "; window.axe = axe")
        found = browser.execute_async_script(
            "window.axe.run().then((r) => arguments[0](r.violations))"
        )
        assert [(v["id"], v["nodes"][0]["html"][:120]) for v in found] == []
