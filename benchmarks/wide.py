"""Every command and kind of input, at two sizes ten times apart: `python -m benchmarks.wide`."""

import shutil
import sys

from .processes import COMMAND, WORK, made, measured, print_head, print_row

OUT = WORK / "wide"
COLUMNS = "--score score --outcome outcome --group group"
RUN = f"run {{data}} {COLUMNS} --force --out {OUT}"
PLAIN = "people({rows})"
DATED = "people({rows}).assign(day=lambda f: np.datetime64('2021-01') + f.index.values // 10_000)"
WIDE = "people({rows}).join(pd.DataFrame(np.ones(({rows}, 196), int)).add_prefix('x'))"
PERSONS = "people({rows}).assign(id=lambda f: f.index // 2, group=lambda f: f.index // 2 % 12)"
WEIGHTED = "people({rows}).assign(weight=lambda f: f.score + 0.5)"
CROSSED = "people({rows}, {rows} // 1000).assign(sex=lambda f: f.index % 10)"
# One table for every further analysis.
MIXED = (
    "people({rows}).assign(n=lambda f: f.index, new=lambda f: f.score**0.9,"
    " old=lambda f: f.score**1.2,"
    " job=lambda f: f.n % 40, age=lambda f: 18 + f.n * 7919 % 61, site=lambda f: f.n * 31 % 7,"
    " income=lambda f: 50 + 20 * f.score + f.n % 13, screen=lambda f: f.score > 0.2,"
    " band=lambda f: (f.score * 4).astype(int), true=lambda f: f.n % 100, id=lambda f: f.n // 3,"
    " given=lambda f: (f.n + f.outcome) % 100, p=lambda f: f.n % 97 / 97, q=lambda f: 1 - f.p)"
)
DECIDED = f"{RUN} --decision decision --flag-means benefit"
PLAINLY = f"run {{data}} --group group --force --out {OUT}"
FURTHER = {
    "40 jobs and two steps": f"{DECIDED} --within job --stage screen --stage decision",
    "Two challengers": f"{RUN} --score new --score old --cutoff 0.5 --flag-means benefit",
    "`--explore`, three columns": f"{DECIDED} --explore age --explore site --explore income",
    "`--aggregate none`": f"{DECIDED} --id id --aggregate none",
    "Three controls": f"{DECIDED} --control age --control site --control income",
    "A probable group": f"{DECIDED} --probable-group origin=p,q",
    "Four tiers": f"{PLAINLY} --decision band --tiers 3,2,1,0",
    "100 classes": f"{PLAINLY} --task multiclass --decision given --outcome true",
    "Predicted amounts": f"{PLAINLY} --task regression --score new --outcome score",
}
# The work, its table, the file's format, the larger size in rows, and the command. `verify`,
# `apply` and `render` use the audit that is made first.
COMMANDS = [
    ("CSV", PLAIN, "csv", 5_000_000, RUN),
    ("JSON Lines", PLAIN, "jsonl", 1_000_000, RUN),
    ("A workbook", PLAIN, "xlsx", 500_000, RUN),
    ("200 columns", WIDE, "csv", 500_000, RUN),
    ("`--id`, two rows a person", PERSONS, "parquet", 10_000_000, f"{RUN} --id id"),
    ("`--weight`", WEIGHTED, "parquet", 10_000_000, f"{RUN} --weight weight"),
    (
        "50, then 500 groups",
        "people({rows}, {rows} // 2000)",
        "parquet",
        1_000_000,
        f"{RUN} --flag-means harm",
    ),
    ("1,000, then 10,000 intersections", CROSSED, "parquet", 1_000_000, f"{RUN} --group sex"),
    ("6, then 60 periods", DATED, "parquet", 600_000, f"{RUN} --date-column day --every month"),
    *((work, MIXED, "parquet", 1_000_000, line) for work, line in FURTHER.items()),
    (
        "`--format xlsx`, `csv` and `card`",
        PLAIN,
        "csv",
        5_000_000,
        f"{RUN} --format xlsx --format csv --format card",
    ),
    ("`verify`", PLAIN, "csv", 5_000_000, f"verify {OUT} {{data}}"),
    (
        "`apply`",
        PLAIN,
        "csv",
        5_000_000,
        f"apply {OUT} {{data}} --strategy varying --force --out {OUT}/decisions.csv",
    ),
    ("`render`", PLAIN, "csv", 5_000_000, f"render {OUT}"),
]
WRITERS = {
    "csv": "to_csv(path, index=False)",
    "jsonl": "to_json(path, orient='records', lines=True)",
    "xlsx": "to_excel(path, index=False, engine='xlsxwriter')",
    "parquet": "to_parquet(path)",
}
FRAMES = {
    "Text groups": "frame",
    "Categorical groups": "frame.astype({'group': 'category'})",
    "Integer groups": "frame.assign(group=frame.group.factorize()[0])",
    "Polars": "__import__('polars').from_pandas(frame)",
    "Credit scores, calibrated": "frame.assign(score=300 + 550 * frame.score)",
    "A DuckDB relation": "__import__('duckdb').from_df(frame)",
}
TIMED = """
import time
from benchmarks.tables import *
from fairness_audit import audit
frame = people({rows})
table = {table}
started = time.perf_counter()
audit(table, **COLUMNS)
print(time.perf_counter() - started)
"""


def commands(only):
    print_head("Command, to PDF where it writes one", "Rows", "A tenth of them", "All")
    tables = list(dict.fromkeys(case[1] for case in COMMANDS))
    for work, table, kind, rows, line in COMMANDS:
        runs = []
        for size in (rows // 10, rows) if only in work else ():
            data = made(
                f"wide-{tables.index(table)}-{size}.{kind}",
                f"{table.format(rows=size)}.{WRITERS[kind]}",
            )
            shutil.rmtree(OUT, ignore_errors=True)
            if not line.startswith("run"):
                measured([*COMMAND, *RUN.format(data=data).split(), "--format", "json"])
            runs.append(measured([*COMMAND, *line.format(data=data).split()]))
        if runs:
            print_row(work, f"{rows:,}", *runs)


def frames():
    sizes = (10_000, 1_000_000, 10_000_000)
    print_head("`audit(frame)`, first call", *(f"{rows:,} rows" for rows in sizes))
    for work, table in FRAMES.items():
        runs = (measured([sys.executable, "-c", TIMED.format(rows=n, table=table)]) for n in sizes)
        print_row(work, *(f"{float(run.output):.2f} s" for run in runs))


if __name__ == "__main__":
    commands("".join(sys.argv[1:]))
    if not sys.argv[1:]:
        frames()
