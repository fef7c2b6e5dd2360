"""Runs the tasks of one bake through Dask, which alone decides where and when, and retries those of a dead worker."""

import asyncio
import concurrent.futures
import itertools
import queue
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeAlias, TypeVar

import distributed
from dask.system import CPU_COUNT

from . import _native
from ._control import control, current
from ._native import Cancelled, InputError

Cluster: TypeAlias = distributed.Client | str | None
_Plan = TypeVar("_Plan")
_Item = TypeVar("_Item")

# A map may have a million hexes, and each task that waits costs the scheduler memory.
MOST_SUBMITTED = 4096


class ClusterError(RuntimeError):
    """The cluster could not do the work. What is done stays, and the next run goes on from there."""


@dataclass(frozen=True)
class Batch(Generic[_Plan, _Item]):
    """All that a worker needs. Each worker process calls `open` once, and `bake` for each of its items."""

    out: Path
    open: Callable[[], _Plan]
    bake: Callable[[_Plan, _Item], object]
    threads: int = field(default_factory=lambda: current.get().threads or 1)
    version: str = _native.version
    token: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass
class _Share:
    """A worker process's part in a batch."""

    plan: Any = None
    opening: threading.Lock = field(default_factory=threading.Lock)
    ended: threading.Event = field(default_factory=threading.Event)
    running: list[object] = field(default_factory=list)


_shares: dict[str, _Share] = {}


def _work(batch: Batch[Any, _Item], item: _Item) -> None:
    if batch.version != _native.version:
        raise ClusterError(f"a worker has Headwater {_native.version}, not {batch.version}. Install the same on all.")
    if not batch.out.is_dir():
        raise ClusterError(f"a worker cannot see {batch.out}. Use a folder that every machine has at the same path.")
    share = _shares.setdefault(batch.token, _Share())
    share.running.append(item)
    try:
        # The notices are in each piece's report.
        with control(cancel=share.ended, threads=batch.threads, notice=lambda text: None):
            with share.opening:
                plan = share.plan = batch.open() if share.plan is None else share.plan
            batch.bake(plan, item)
    finally:
        share.running.remove(item)


async def _end(token: str) -> None:
    """Dask cannot stop a task that has begun. The share stays, to stop any task that is still on its way."""
    share = _shares.setdefault(token, _Share())
    share.ended.set()
    while share.running:
        await asyncio.sleep(0.02)
    share.plan = None


def local_cluster(workers: int | None = None) -> distributed.LocalCluster:
    """Worker processes on this machine, by default one for each core. It listens only on loopback."""
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        # Each process serves a health page even with no dashboard, by default on every interface.
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        # Dask would pause or kill a worker that used more than an equal share, though the machine had room.
        memory_limit=0,
    )


@contextmanager
def _connected(cluster: Cluster, workers: int) -> Iterator[distributed.Client]:
    if isinstance(cluster, distributed.Client):
        yield cluster
    elif cluster is None:
        with local_cluster(workers) as local, distributed.Client(local, set_as_default=False) as client:
            yield client
    else:
        try:
            client = distributed.Client(cluster, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ClusterError(f"no Dask scheduler answers at {cluster}: {error}") from error
        with client:
            yield client


def check_cluster(cluster: Cluster, workers: int | None) -> None:
    if not isinstance(cluster, distributed.Client | str | None):
        raise TypeError(f"cluster: expected a distributed.Client or an address, found {type(cluster).__name__}")
    if cluster == "":
        raise InputError("the scheduler's address is empty. Give one, or leave it out for a local cluster.")
    if workers is not None and cluster is not None:
        raise InputError("workers is the size of a local cluster, but a cluster is named. Leave one of them out.")
    if workers is not None and not 1 <= workers <= 1024:
        raise InputError(f"workers: expected 1 to 1024, found {workers}.")


def spread(
    batch: Batch[Any, _Item], items: Sequence[tuple[str, _Item]], stage: str, cluster: Cluster, workers: int | None
) -> None:
    """Bakes each named item. However it ends, no worker that can be reached is writing by then."""
    if not items:
        return
    _tell(stage, 0)
    with _connected(cluster, min(len(items), workers or CPU_COUNT)) as client:
        if not client.nthreads():
            current.get().notice("the cluster has no workers yet, so the bake waits for some.")
        names: dict[distributed.Future, str] = {}
        ended: queue.SimpleQueue[distributed.Future] = queue.SimpleQueue()
        unsent = iter(items)
        try:
            for done in range(len(items)):
                for name, item in itertools.islice(unsent, MOST_SUBMITTED - len(names)):
                    future = client.submit(_work, batch, item, key=f"headwater-{batch.token}-{name}")
                    names[future] = name
                    future.add_done_callback(ended.put)
                future = _next_of(ended)
                _require_done(future, names.pop(future))
                _tell(stage, (done + 1) / len(items))
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.cancel(list(names))
                    client.run(_end, batch.token, on_error="ignore")


def _tell(stage: str, done: float) -> None:
    job = current.get()
    if job.progress is not None:
        job.progress(stage, done)
    if job.is_stopped():
        raise Cancelled("cancelled")


def _next_of(ended: "queue.SimpleQueue[distributed.Future]") -> distributed.Future:
    while not current.get().is_stopped():
        with suppress(queue.Empty):
            return ended.get(timeout=0.05)
    raise Cancelled("cancelled")


def _require_done(future: distributed.Future, name: str) -> None:
    # Its work is on the disk, even if its worker has died since.
    if future.status in ("finished", "lost"):
        return
    try:
        future.result()
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except distributed.KilledWorker as error:
        raise ClusterError(
            f"{name}: each worker that tried it died, most likely for lack of memory. "
            "Use fewer workers on a machine, or smaller pieces."
        ) from error
    except concurrent.futures.CancelledError as error:
        raise ClusterError(f"{name}: the scheduler was lost, or dropped the task. Run again to go on.") from error
    except Exception as error:
        raise ClusterError(f"{name}: {error if isinstance(error, ClusterError) else repr(error)}") from error
