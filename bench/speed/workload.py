"""The map and the recipes that the benchmarks share."""
import json
import shutil
from pathlib import Path
from typing import Any

from processes import Run, run

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "build/bin"
RIVER_WIDTH = 20
RIVER_DEPTH = 2


def ask_library(*words: object) -> Any:
    return json.loads(run(PROGRAMS / "headwater_bench", *words).output)


def headwater(out: Path, *words: object) -> Run:
    """Into a new folder, which goes again afterwards."""
    result = run(PROGRAMS / "headwater", *words, "--out", out)
    shutil.rmtree(out)
    return result


class Workload:
    """An 8,192 m map of noise with a valley, and a 7.7 km river sketched down it."""

    def __init__(self, side: int, folder: Path) -> None:
        self.side = side
        self.folder = folder
        self.map = folder / "map.tif"
        self.line: list[list[float]] = ask_library("map", side, folder)["line"]
        river = (f"[terrain]\nfile = 'map.tif'\n[[river]]\nwidth = {RIVER_WIDTH}\ndepth = {RIVER_DEPTH}\n"
                 f"sketch = {self.line[::55]}\n")
        (folder / "river.toml").write_text(river)
        (folder / "world.toml").write_text(river + "[network]\nmin_catchment = 0.1\n")

    def carve(self) -> Run:
        return headwater(self.folder / "out", "bake", self.folder / "river.toml", "--only", "height", "--timings")

    def drainage(self) -> Run:
        return headwater(self.folder / "out", "drainage", self.map, "--timings")

    def world(self, threads: int = 2) -> Run:
        return headwater(self.folder / "out", "bake", self.folder / "world.toml", "--threads", threads, "--timings")
