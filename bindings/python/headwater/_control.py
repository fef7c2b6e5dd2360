"""Progress, notices, cancellation and threads, for all that runs in a `with` block."""

import atexit
import logging
import operator
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

from ._native import InputError

Progress = Callable[[str, float], object]
Notice = Callable[[str], object]

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

MOST_THREADS = 1024

_exiting = threading.Event()
_idle = threading.Condition()
_running: set[object] = set()


@dataclass(frozen=True)
class Job:
    """What the extension asks of the calling thread while it works."""

    progress: Progress | None = None
    notice: Notice = logging.getLogger("headwater").warning
    cancels: tuple[threading.Event, ...] = (_exiting,)
    threads: int = 0

    def is_stopped(self) -> bool:
        return any(cancel.is_set() for cancel in self.cancels)


current = ContextVar("headwater_job", default=Job())


@contextmanager
def control(
    *,
    progress: Progress | None = None,
    notice: Notice | None = None,
    cancel: threading.Event | None = None,
    threads: int | None = None,
) -> Iterator[None]:
    """Watches and steers all the work that this thread starts within the block.

    progress: called with a stage's name and its share done, 0 to 1.
    notice: called with each decision taken on your behalf. By default, the "headwater" logger gets a warning.
    cancel: set it from any thread, and the work raises `Cancelled`.
    threads: the most that it uses; 0 for every core. It never changes the result.

    Callbacks run on this thread. If one raises, the work stops and the exception goes on to the caller.
    What is left out is as in the enclosing block, whose `cancel` always holds.
    """
    outer = current.get()
    if threads is not None and not 0 <= operator.index(threads) <= MOST_THREADS:
        raise InputError(f"threads: expected 0 to {MOST_THREADS}, found {threads}.")
    token = current.set(
        Job(
            outer.progress if progress is None else progress,
            outer.notice if notice is None else notice,
            outer.cancels if cancel is None else (*outer.cancels, cancel),
            outer.threads if threads is None else threads,
        )
    )
    try:
        yield
    finally:
        current.reset(token)


def run(
    stage: Callable[Concatenate[Job, _Arguments], _Result], *arguments: _Arguments.args, **named: _Arguments.kwargs
) -> _Result:
    """Calls a function of the extension under the current `control`."""
    call = object()
    try:
        _running.add(call)
        return stage(current.get(), *arguments, **named)
    finally:
        with _idle:
            _running.discard(call)
            _idle.notify_all()


@atexit.register
def _stop_all() -> None:
    # Python ends a daemon thread by force when it next asks for the GIL, which would abort the process.
    _exiting.set()
    with _idle:
        _idle.wait_for(lambda: not _running)
