"""The least that moving a map's bytes can take on this machine, on one thread."""
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median


def median_seconds(job: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return median(once() for _ in range(3))


def measure_floors(file: Path) -> dict[str, float]:
    data = file.read_bytes()
    spare = memoryview(bytearray(data))
    copy = file.with_suffix(".copy")

    def in_memory() -> None:
        spare[:] = data

    def read() -> None:
        with file.open("rb", buffering=0) as stream:
            stream.readinto(spare)

    def write() -> None:
        copy.unlink(missing_ok=True)
        copy.write_bytes(data)

    floors = {"memory": median_seconds(in_memory), "read": median_seconds(read), "write": median_seconds(write)}
    copy.unlink()
    return floors


def floors_for(file: Path) -> dict[str, float]:
    """In a process of its own, since a child's peak memory starts at its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(measure_floors, file).result()


def floor_of(stage: str) -> str:
    """Which of them a stage is held against."""
    if stage in ("Reading the terrain", "Reading the bake back"):
        return "read"
    return "write" if stage == "Writing the heights" else "memory"
