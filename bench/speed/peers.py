"""Other tools' seconds for the same jobs. Each is None if the tool is not on the PATH."""
import shlex
import shutil

from processes import Failed, run
from workload import RIVER_DEPTH, RIVER_WIDTH, Workload


def grass_carve(work: Workload) -> float | None:
    """GRASS is given the finished line. Its start-up and the line's import are not counted."""
    if shutil.which("grass") is None:
        return None
    points = work.folder / "line.txt"
    points.write_text(f"L {len(work.line)}\n" + "".join(f" {x} {y}\n" for x, y in work.line))
    project = work.folder / "grass"
    shutil.rmtree(project, ignore_errors=True)
    run("grass", "-e", "-c", work.map, project)

    def seconds(*steps: list[str]) -> float:
        script = " && ".join(shlex.join(step) for step in steps)
        return run("grass", project / "PERMANENT", "--exec", "sh", "-c", script).seconds

    seconds(["v.in.ascii", "-n", "format=standard", f"input={points}", "output=line"])
    return seconds(
        ["r.in.gdal", f"input={work.map}", "output=ground"],
        ["r.carve", "-n", "raster=ground", "vector=line", "output=carved", f"width={RIVER_WIDTH}",
         f"depth={RIVER_DEPTH}"],
        ["r.out.gdal", "-c", "-f", "input=carved", f"output={project}/carved.tif", "type=Float32"],
    ) - seconds(["true"])


def whitebox_step(tool: str, *options: str) -> float:
    """Version 2.4 often crashes at random. Only the try that ends is counted."""
    command = ["whitebox_tools", f"--run={tool}", "--compress_rasters=false", *options]
    for _ in range(9):
        try:
            return run(*command).seconds
        except Failed:
            continue
    return run(*command).seconds


def whitebox_drainage(work: Workload) -> float | None:
    if shutil.which("whitebox_tools") is None:
        return None
    filled = work.folder / "filled.tif"
    return (whitebox_step("FillDepressions", "--fix_flats", f"--dem={work.map}", f"--output={filled}")
            + whitebox_step("D8FlowAccumulation", f"--input={filled}", f"--output={work.folder / 'flow.tif'}"))
