"""Saving from several threads, inside a program that uses Matplotlib itself."""

import subprocess
import sys

from tests.tables import ROOT

# In a process of its own, where nothing has been drawn yet, and which a deadlock cannot hang.
PROGRAM = """
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib
from matplotlib import font_manager

from fairness_audit import audit
from tests.tables import COLUMNS, people

def state():
    return (
        dict(dict.items(matplotlib.rcParams)),  # as stored, so that no backend is chosen
        matplotlib.get_backend(auto_select=False),
        list(font_manager.fontManager.ttflist),
        font_manager.findfont("Source Sans Pro,DejaVu Serif:normal"),
        "matplotlib.pyplot" in sys.modules,
        sys.stdout,
    )

def save(result, name):
    paths = result.save(Path(sys.argv[1], name), format=["html", "pdf", "json"])
    return [path.read_bytes() for path in paths]

def audited():
    return audit(people(200, "ab"), **COLUMNS, strategy="single", date="2027-01-02")

matplotlib.rcParams.update({"font.size": 20, "svg.fonttype": "path", "axes.grid": True})
shared, other, alone = audited(), audited(), audited()
before = state()
with ThreadPoolExecutor(3) as pool:
    together = list(pool.map(save, [shared, shared, other], "abc"))
assert state() == before, "Matplotlib was left changed"

matplotlib.rcdefaults()
assert together == [save(alone, "alone")] * 3, "the files differ"
"""


def test_threads_save_the_same_bytes_and_leave_matplotlib_as_it_was(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, tmp_path],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
