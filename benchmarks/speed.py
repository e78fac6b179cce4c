"""Time us beside the peers, and check that the answers agree: `python -m benchmarks.speed`.

Each peer is installed in an environment of its own, under benchmarks/.work.
"""

import json
import subprocess
import sys
import venv

from .processes import COMMAND, ROOT, WORK, made, measured, print_head, print_row

PEERS = {
    "aequitas": ["aequitas==1.1.*", "pandas<3"],
    "error_parity": ["error-parity==0.3.*", "pandas"],
}
COMPAS = ROOT.parent / "shared" / "data" / "compas.csv"
MILLION = 1_000_000
# The work, our job, the peer's, the rows, how near the answers must be, and any other groups.
# error-parity may mix two thresholds at random, and so reach a little further than a fixed rule.
RACES = [
    *(
        ("Rates by group, against Aequitas", "our_rates", "aequitas_rates", n, 1e-12)
        for n in (10_000, MILLION, 10 * MILLION)
    ),
    *(
        (f"Default audit, {what}", "our_audit", job, n, 1e-12, groups)
        for what, job, n, groups in (
            ("against seven metrics in a MetricFrame", "fairlearn_rates", 10_000, 12),
            ("against seven metrics in a MetricFrame", "fairlearn_rates", MILLION, 12),
            ("two attributes, against the same", "fairlearn_rates", MILLION, "6x2"),
            ("12 intersections, against one rate", "fairlearn_rate", 7000, "6x2"),
            ("2,000 intersections, against one rate", "fairlearn_rate", 500_000, "200x10"),
        )
    ),
    *(
        (
            f"{work}, {metrics}, against error-parity",
            job + both,
            "error_parity_search" + both,
            n,
            2e-3,
        )
        for work, job in (
            ("Search", "our_search"),
            ("Whole audit with a search", "our_search_audit"),
        )
        for metrics, both in (("one metric", ""), ("equalised odds", "+both"))
        for n in (MILLION, 10 * MILLION)
    ),
]
RUN = [
    "--score",
    "score",
    "--outcome",
    "outcome",
    "--group",
    "group",
    "--force",
    "--out",
    WORK / "report",
]


def python_for(job):
    peer = next((name for name in PEERS if job.startswith(name)), None)
    if peer is None:
        return sys.executable
    python, ready = WORK / peer / "bin" / "python", WORK / peer / "ready"
    if not ready.exists():
        venv.create(WORK / peer, with_pip=True, clear=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS[peer]], check=True)
        ready.touch()
    return python


def timed(job, rows, groups=12):
    run = measured([python_for(job), "-m", "benchmarks.jobs", job, rows, groups])
    return json.loads(run.output.splitlines()[-1]) | {"gigabytes": run.gigabytes}


def peers():
    print_head("Work", "Rows", "Ours, s", "Peer, s", "Peer ÷ ours")
    known = {}
    for work, ours, theirs, rows, nearness, *groups in RACES:
        us = timed(ours, rows, *groups)
        job = theirs, rows, *groups
        peer = known[job] = known.get(job) or timed(*job)
        gap = max(abs(us["answer"][key] - value) for key, value in peer["answer"].items())
        if gap > nearness:
            raise SystemExit(f"{work}: the answers differ by {gap}: {us} and {peer}")
        print_row(
            work,
            f"{rows:,}",
            f"{us['seconds']:.3f}",
            f"{peer['seconds']:.3f}",
            f"{peer['seconds'] / us['seconds']:.1f}",
        )


def commands():
    print_head("Command", "Time and peak memory", "Compared with", "Ratio")
    libraries = "import fairlearn.metrics, scipy.stats, weasyprint, matplotlib.figure, pandas"
    imports = measured([sys.executable, "-c", libraries], repeats=5)
    print_row("Importing the five main libraries", imports, "", "")

    def compare(work, run, base_name, base):
        print_row(work, run, base_name, f"{run.seconds / base.seconds:.2f}")

    compare("`demo`", measured([*COMMAND, "demo", *RUN[-3:]], repeats=5), "the imports", imports)
    if COMPAS.exists():
        options = (
            "--score decile_score --outcome two_year_recid --group race --group sex --cutoff 5"
        )
        line = [*COMMAND, "run", COMPAS, *options.split(), "--flag-means", "harm", *RUN[-3:]]
        compare("COMPAS by race and sex, to PDF", measured(line, repeats=5), "the imports", imports)
    compare(
        "`run --help`", measured([*COMMAND, "run", "--help"], repeats=5), "the imports", imports
    )
    mistake = measured([*COMMAND, "run", "x.csv", "--strategy", "none"], repeats=5, status=2)
    compare("A mistake in the options", mistake, "the imports", imports)
    for kind, sizes, statement in (
        ("csv", (10_000, 10 * MILLION), "people({}).to_csv(path, index=False)"),
        ("parquet", (10 * MILLION, 100 * MILLION), "write_parquet(path, {})"),
    ):
        paths = [made(f"{rows}.{kind}", statement.format(rows)) for rows in sizes]
        small, large = (measured([*COMMAND, "run", path, *RUN], repeats=3) for path in paths)
        print_row(f"{sizes[0]:,} rows of {kind} to PDF", small, "", "")
        compare(f"{sizes[1]:,} rows of {kind} to PDF", large, "the row above", small)
    many = timed("our_search_audit", MILLION, 200)
    print_row(
        "Audit with a search, 200 groups, 1,000,000 rows",
        f"{many['seconds']:.2f} s, {many['gigabytes']:.2f} GB",
        "",
        "",
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["peers", "commands"]:
        {"peers": peers, "commands": commands}[part]()
