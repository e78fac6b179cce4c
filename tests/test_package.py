"""The package as users get it: built, and installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.tables import ROOT


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, so that no build leftovers from the checkout can hide a missing file."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("audit", "templates"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def run(*command, **options):
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_runs_the_demo(requirement, folder):
    venv.create(folder / "env")
    layout = {"base": folder / "env", "platbase": folder / "env"}
    scripts, packages = (
        Path(sysconfig.get_path(name, "venv", layout)) for name in ("scripts", "purelib")
    )
    # The libraries come from this environment; a path file leaves out its editable install.
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / "env",
        "install",
        "--no-deps",
        "--ignore-installed",
        requirement,
    )
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    where = run(
        scripts / "python",
        "-c",
        "import fairness_audit as f; print(f.__file__)",
        cwd=folder,
        env=environment,
    )
    assert Path(where.strip()).is_relative_to(folder)
    assert "40.2 to 12.4" in " ".join(
        run(scripts / "fairness-audit", "demo", cwd=folder, env=environment).split()
    )
    assert (folder / "reports" / "demo" / "report.pdf").read_bytes().startswith(b"%PDF")


def test_the_wheel_is_whole_and_runs_the_demo(source, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, source)
    (wheel,) = tmp_path.glob("*.whl")
    expected = {
        f"{package}/{path.relative_to(source / folder).as_posix()}"
        for folder, package in (
            ("audit", "fairness_audit"),
            ("templates", "fairness_audit/templates"),
        )
        for path in (source / folder).rglob("*.*")
    }
    with zipfile.ZipFile(wheel) as archive:
        assert expected <= set(archive.namelist())
    assert_runs_the_demo(wheel, tmp_path)


def test_a_git_url_installs_and_runs_the_demo(source, tmp_path, tool):
    git = [tool("git"), "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (
        ["init"],
        ["add", "audit", "templates", "pyproject.toml", "setup.py", "README.md"],
        ["commit", "-m", "Test"],
    ):
        run(*git, *arguments)
    assert_runs_the_demo(f"git+{source.as_uri()}", tmp_path)
