"""A write puts in all of its files, or none."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fairness_audit import AuditError
from fairness_audit.files import Plan, recover, write_folder
from tests.tables import contents

OLD = dict.fromkeys(("a", "b", "c"), b"old")
NEW = dict.fromkeys(("a", "b", "c", "d"), b"new")

FAULTS = [
    OSError(errno.ENOSPC, "No space left on device"),
    PermissionError(errno.EROFS, "Read-only"),
    KeyboardInterrupt(),
]


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize(
    ("call", "at"),
    [("fsync", 0), ("fsync", 3), ("rename", 0), ("replace", 0), ("replace", 2), ("replace", 6)],
)
def test_a_fault_leaves_the_earlier_files_whole(tmp_path, monkeypatch, fault, call, at):
    write_folder(tmp_path, OLD, "test")
    real, calls = getattr(os, call), iter(range(99))

    def failing(*arguments):
        if next(calls) == at:
            raise fault
        return real(*arguments)

    monkeypatch.setattr(os, call, failing)
    with pytest.raises(AuditError if isinstance(fault, OSError) else KeyboardInterrupt):
        write_folder(tmp_path, NEW, "test")
    assert (
        contents(tmp_path) == OLD and len(list(tmp_path.iterdir())) == len(OLD) + 1
    )  # the manifest


KILLED = f"""
import os, sys, pathlib
from fairness_audit.files import write_folder
steps = iter(range(999))
def die(event, arguments):
    if event in ("os.rename", "os.remove") and next(steps) == int(sys.argv[2]):
        os._exit(9)
sys.addaudithook(die)
write_folder(pathlib.Path(sys.argv[1]), {NEW!r}, "test")
"""


@pytest.mark.parametrize("step", range(12))
def test_a_kill_at_any_step_never_leaves_a_mix(tmp_path, step):
    write_folder(tmp_path, OLD, "test")
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path, str(step)]).returncode == 9
    assert len(set(contents(tmp_path).values())) <= 1
    recover(tmp_path)
    assert contents(tmp_path) in (OLD, NEW)
    write_folder(tmp_path, dict.fromkeys(NEW, b"next"), "test")  # the manifest still fits them
    assert set(contents(tmp_path).values()) == {b"next"}


def test_writers_into_one_folder_take_turns(tmp_path):
    def write(number):
        def lookup(earlier):
            seen.append(set(contents(tmp_path).values()))
            return Plan()

        write_folder(tmp_path, dict.fromkeys("abcdef", str(number).encode()), "test", lookup)

    seen = []
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(write, range(30)))
    assert max(map(len, seen)) == len(set(contents(tmp_path).values())) == 1


def test_a_file_that_cannot_be_put_back_does_not_cost_the_others(tmp_path, monkeypatch):
    write_folder(tmp_path, OLD, "test")
    real = os.replace

    def failing(source, target):
        if Path(target) == tmp_path / "b":
            raise PermissionError(errno.EACCES, "Access is denied", source, None, target)
        real(source, target)

    with monkeypatch.context() as patch, pytest.raises(AuditError, match="put back b") as error:
        patch.setattr(os, "replace", failing)
        write_folder(tmp_path, NEW, "test")
    assert "unchanged" not in str(error.value)
    assert contents(tmp_path) == {"a": b"old", "c": b"old"}
    assert recover(tmp_path) and contents(tmp_path) == OLD


def test_a_file_saved_after_a_kill_survives_the_recovery(tmp_path):
    write_folder(tmp_path, OLD, "test")
    subprocess.run([sys.executable, "-c", KILLED, tmp_path, "5"])
    assert contents(tmp_path) == {"a": b"new"}
    for name in "ab":
        (tmp_path / name).write_bytes(b"mine")
    with pytest.warns(UserWarning, match="Kept"):
        recover(tmp_path)
    assert contents(tmp_path) == OLD | {"superseded/a": b"mine", "superseded/b": b"mine"}
