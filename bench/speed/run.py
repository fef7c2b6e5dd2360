"""Headwater's benchmarks. The status is 1 if a goal is missed. See docs/performance.md."""
import argparse
import os
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from statistics import median

import peers
from floors import floor_of, floors_for
from processes import Failed, Run
from workload import ROOT, Workload, ask_library, headwater


def stages_of(runs: Sequence[Run]) -> dict[str, tuple[float, float]]:
    """The median seconds and processor seconds of each stage that `--timings` printed."""
    found: dict[str, list[tuple[float, float]]] = {}
    for one in runs:
        for stage, seconds, processor in re.findall(r"^(\S.*?) +(\d+\.\d{3}) +(\d+\.\d{3})$", one.output, re.M):
            found.setdefault(stage, []).append((float(seconds), float(processor)))
    return {stage: (median(s for s, _ in times), median(p for _, p in times)) for stage, times in found.items()}


class Bench:
    def __init__(self, side: int, runs: int, folder: Path) -> None:
        self.side = side
        self.runs = range(runs)
        self.folder = folder
        self.missed = False

    @cached_property
    def work(self) -> Workload:
        return Workload(self.side, self.folder)

    def judge(self, figures: str, goal: str, met: bool) -> None:
        print(f"{figures}. Goal: {goal}{'' if met else ', MISSED'}")
        self.missed |= not met

    def compare(self, job: str, rival: str, pairs: Sequence[tuple[float, float]], goal: float) -> None:
        """Each pair ran in turn, so its ratio holds though the machine's speed drifts."""
        ratio = median(theirs / ours for ours, theirs in pairs)
        ours, theirs = (median(times) for times in zip(*pairs))
        self.judge(f"{job}: {ours:.2f} s. {rival}: {theirs:.2f} s. {ratio:.2f}x", f"{goal}x", ratio >= goal)

    def stages(self) -> None:
        floors = floors_for(self.work.map)
        print("Floors for the map's bytes: " + ", ".join(f"{name} {time:.3f} s" for name, time in floors.items()))
        jobs: dict[str, Callable[[], Run]] = {
            "One river": self.work.carve, "Drainage": self.work.drainage, "Whole bake": self.work.world}
        peaks = {}
        for name, job in jobs.items():
            runs = [job() for _ in self.runs]
            peaks[name] = max(one.peak_bytes for one in runs)
            print(f"\n{name:34} {'Seconds':>8} {'Processor':>10} {'Floors':>7}")
            for stage, (seconds, processor) in stages_of(runs).items():
                floor = floor_of(stage)
                print(f"  {stage:32} {seconds:8.3f} {processor:10.3f} {seconds / floors[floor]:7.1f} {floor}")
        a_sample = peaks["Drainage"] / self.side**2
        self.judge(f"\nDrainage peaks at {a_sample:.1f} bytes a sample", "12", a_sample <= 12)
        self.judge(f"The whole bake peaks at {peaks['Whole bake'] / 1e9:.2f} GB", "1.5", peaks["Whole bake"] < 1.5e9)

    def peers(self) -> None:
        carves, drainages, worlds = [], [], []
        for _ in self.runs:
            if grass := peers.grass_carve(self.work):
                carves.append((self.work.carve().seconds, grass))
            if whitebox := peers.whitebox_drainage(self.work):
                drainages.append((self.work.drainage().seconds, whitebox))
                worlds.append((self.work.world().seconds, whitebox))
        for job, rival, pairs, goal in (("One river", "GRASS r.carve", carves, 8),
                                        ("Drainage", "WhiteboxTools", drainages, 8),
                                        ("Whole bake", "WhiteboxTools' drainage", worlds, 2)):
            if pairs:
                self.compare(job, rival, pairs, goal)
            else:
                print(f"{job}: not run, since {rival} is not on the PATH")

    def threads(self) -> None:
        pairs = [(self.work.world(2).seconds, self.work.world(1).seconds) for _ in self.runs]
        self.compare("Whole bake on two threads", "On one", pairs, 1.6)

    def png(self) -> None:
        runs = [ask_library("png", self.work.folder) for _ in self.runs]
        self.compare("16-bit PNG", "GDAL", [(one["seconds"], one["gdal_seconds"]) for one in runs], 15)
        ours, theirs = runs[0]["bytes"], runs[0]["gdal_bytes"]
        self.judge(f"Its size: {ours / 1e6:.1f} MB. GDAL's: {theirs / 1e6:.1f} MB", "no larger", ours <= theirs)

    def noise(self) -> None:
        runs = [{target["name"]: target["samples_a_second"] for target in ask_library("noise")} for _ in self.runs]
        names = list(runs[0])
        for name in names:
            print(f"{name}: {median(one[name] for one in runs) / 1e6:.1f} million 8-octave samples a second")
        samples = self.side**2
        pairs = [(samples / one[names[0]], samples / one[names[-1]]) for one in runs]
        self.compare(f"Noise for the map with {names[0]}", f"With {names[-1]}", pairs, 4)

    def drag(self) -> None:
        runs = [ask_library("drag", ROOT / "examples/valley.toml", self.folder / f"drag{i}") for i in self.runs]
        for stage, seconds, processor in runs[-1]["stages"]:
            drags = len(runs[-1]["drafts"])
            print(f"  {stage:32} {seconds / drags:8.3f} {processor / drags:10.3f}")
        print(f"The slowest draft: {median(max(one['drafts']) for one in runs):.2f} s")
        settled = [(median(one["updates"]), one["bake"]) for one in runs]
        print(f"The median drag has the full bake's result after {median(time for time, _ in settled):.2f} s. "
              f"{median(bake / time for time, bake in settled):.2f}x")
        self.compare("Its draft", "The full bake", [(median(one["drafts"]), one["bake"]) for one in runs], 20)

    def continent(self, metres: int) -> Run:
        recipe = self.folder / "continent.toml"
        text = (ROOT / "examples/continent.toml").read_text()
        recipe.write_text(text.replace("size = 32768", f"size = {metres}"))
        result = headwater(self.folder / "out", "bake", recipe, "--timings")
        each = result.seconds / (metres + 1)**2
        print(f"{metres + 1}² samples: {result.seconds:.2f} s, {each * 1e9:.0f} ns each, "
              f"{result.peak_bytes / 1e9:.2f} GB")
        return result

    def growth(self) -> None:
        for metres in (1024, 2048, 4096, 8192):
            self.continent(metres)

    def large(self) -> None:
        before = [self.continent(8192) for _ in range(2)]
        self.continent(16384)
        large = self.continent(32768)
        small = median(one.seconds for one in [*before, self.continent(8192), self.continent(8192)])
        for stage, (seconds, processor) in stages_of([large]).items():
            print(f"  {stage:32} {seconds:8.3f} {processor:10.3f}")
        ratio = large.seconds / 32769**2 / (small / 8193**2)
        self.judge(f"A sample of the largest takes {ratio:.2f}x as long as one of 8193²", "1.5x at most", ratio <= 1.5)
        self.judge(f"It peaks at {large.peak_bytes / 1e9:.2f} GB", "4", large.peak_bytes < 4e9)


USUAL_JOBS = ["stages", "peers", "threads", "png", "noise", "drag", "growth"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB",
                        help=f"{', '.join(USUAL_JOBS)}, or large, which needs 20 GB of disk and runs only if named")
    parser.add_argument("--side", type=int, default=8193, help="samples a side of the map (default: %(default)s)")
    parser.add_argument("--runs", type=int, default=3, help="of each job (default: %(default)s)")
    options = parser.parse_args()
    if unknown := set(options.jobs) - {*USUAL_JOBS, "large"}:
        parser.error(f"there is no job '{min(unknown)}'")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])  # The goals are for two cores.
    (ROOT / "out").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bench-", dir=ROOT / "out") as folder:
        bench = Bench(options.side, options.runs, Path(folder))
        for job in options.jobs or USUAL_JOBS:
            print(f"\n== {job}", flush=True)
            try:
                getattr(bench, job)()
            except Failed as failure:
                print(failure, file=sys.stderr)
                return 2
    return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
