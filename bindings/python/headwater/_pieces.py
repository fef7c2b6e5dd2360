"""Folders that appear whole or not at all, however many workers try one and wherever one dies.

Each attempt bakes in a folder of its own and renames it, so none waits for a lock that a lost worker holds.
"""

import errno
import fcntl
import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from . import _native
from ._control import run
from ._native import InputError
from ._report import Report

RECORD = ".headwater-piece"
MANIFEST = ".headwater-files"
ATTEMPTS = ".headwater-attempts-"


def outcome_in(folder: Path, key: str) -> bool | None:
    """Whether its checks passed; None unless it was made from `key` and still has all its files, at their sizes."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        intact = all((folder / name).stat().st_size == size for name, size in record["files"].items())
        return bool(record["passed"]) if intact and record["key"] == key else None
    except (OSError, ValueError, LookupError, TypeError):
        return None


@contextmanager
def claimed(out: Path) -> Iterator[Path]:
    """Sole use of `out` among drivers, and a folder in it for the attempts."""
    with ExitStack() as stack:
        try:
            out.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(out, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            attempts = out / (ATTEMPTS + uuid.uuid4().hex)
            _discard_attempts(out)
            attempts.mkdir()
        except BlockingIOError:
            raise InputError(f"{out}: another job is writing to this folder. Wait for it, or choose another.") from None
        except OSError as error:
            raise InputError(f"{out}: cannot write to this folder ({error.strerror}). Choose another.") from None
        stack.callback(_discard_attempts, out)
        yield attempts


def _discard_attempts(out: Path) -> None:
    for attempts in list(out.glob(ATTEMPTS + "*")):
        # Renamed first, so that a lost worker cannot publish an attempt that is half removed.
        shutil.rmtree(attempts.rename(out / (ATTEMPTS + uuid.uuid4().hex)), ignore_errors=True)


def publish(folder: Path, attempts: Path, key: str, bake: Callable[[Path], Report]) -> None:
    """Has `bake` make the folder, unless it is there and was made from `key`."""
    if outcome_in(folder, key) is not None:
        return
    attempt = attempts / uuid.uuid4().hex
    attempt.mkdir()
    passed = bake(attempt).passed
    files = {file.name: file.stat().st_size for file in sorted(attempt.iterdir())}
    (attempt / RECORD).write_text(json.dumps({"key": key, "passed": passed, "files": files}) + "\n")
    displaced: list[Path] = []
    while not _renamed(attempt, folder) and outcome_in(folder, key) is None:
        kept = folder.with_name(f"{folder.name}.kept-{uuid.uuid4().hex[:8]}")
        try:
            displaced.append(folder.rename(kept))
        except FileNotFoundError:
            pass  # Another attempt moved it first.
    for kept in displaced:
        _remove_own_files(kept)


def _renamed(attempt: Path, folder: Path) -> bool:
    try:
        attempt.rename(folder)
    except OSError as error:
        if error.errno in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOTDIR):
            return False
        raise
    return True


def _remove_own_files(kept: Path) -> None:
    """What the user added or edited stays."""
    if kept.is_symlink() or not (kept / RECORD).is_file():
        return
    run(_native.remove_outputs, kept)
    for name in RECORD, MANIFEST:
        (kept / name).unlink()
    if not any(kept.iterdir()):
        kept.rmdir()
