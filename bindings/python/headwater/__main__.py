"""python -m headwater: bakes the tiles, hexes or patches of a recipe on a Dask cluster."""

import argparse
import re
import signal
import sys
import threading
from collections.abc import Callable, Sequence

from . import Cancelled, InputError, Recipe, __version__, control

DONE, CHECK_FAILED, BAD_INPUT, CLUSTER_FAILED, CANCELLED = 0, 1, 2, 3, 130


def _pair(number: Callable[[str], float], form: str) -> Callable[[str], tuple[float, float]]:
    def parse(text: str) -> tuple[float, float]:
        try:
            first, second = map(number, text.split(","))
        except ValueError:
            raise argparse.ArgumentTypeError(f"expected {form}, found {text!r}") from None
        return first, second

    return parse


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m headwater",
        description="Bake the tiles, hexes or planet patches of a recipe on a Dask cluster. "
        "A second run skips what is done.",
    )
    add = parser.add_argument
    add("recipe", metavar="RECIPE", help="the recipe, a TOML file")
    add("--out", metavar="DIR", required=True, help="the folder to write, which every worker must see at this path")
    add("--scheduler", metavar="ADDRESS", help="of a Dask cluster; default: start one on this machine")
    add("--workers", metavar="N", type=int, help="processes of that local cluster; default: one for each core")
    add("--threads", metavar="N", type=int, default=0, help="for each task; default: 1")
    add("--hex", metavar="Q,R", type=_pair(int, "Q,R"), action="append", help="repeat it for more; default: all")
    add("--patch", metavar="LAT,LON", type=_pair(float, "LAT,LON"), action="append", help="repeat it for more")
    add("--only", choices=["height"], help="tiles with no meshes, maps and pictures")
    add("--rivers", metavar="FILE", help="for tiles: carve this saved rivers.json instead of solving")
    add("--version", action="version", version=__version__)
    # Otherwise argparse takes the value in "--hex -1,0" for an option.
    joined: list[str] = []
    for argument in arguments:
        if joined[-1:] in (["--hex"], ["--patch"]):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return parser.parse_args(joined)


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda match: f"\\x{ord(match[0]):02x}", text)


class _Console:
    """A bar on a terminal. In a log, a line for each tenth of the cluster's work."""

    def __init__(self) -> None:
        self.erase = "\r\x1b[K" if sys.stderr.isatty() else ""
        self.tenth = -1

    def progress(self, stage: str, done: float) -> None:
        if self.erase:
            sys.stderr.write(f"{self.erase}[{'#' * int(done * 30):30}] {done:4.0%} {_printable(stage):.40}")
        elif stage in ("Baking tiles", "Baking hexes", "Baking patches") and int(done * 10) != self.tenth:
            self.tenth = int(done * 10)
            sys.stderr.write(f"{stage}: {done:.0%}\n")
        sys.stderr.flush()

    def say(self, text: str) -> None:
        print(self.erase, end="", file=sys.stderr, flush=True)
        print(_printable(text), flush=True)

    def warn(self, text: str) -> None:
        print(self.erase + _printable(text), file=sys.stderr)


def _bake(asked: argparse.Namespace, console: _Console) -> bool:
    from . import cluster

    recipe = Recipe.read(asked.recipe)
    for option, kind in ("hex", "hexes"), ("patch", "planet"), ("only", "flat"), ("rivers", "flat"):
        if getattr(asked, option) is not None and recipe.kind != kind:
            raise InputError(f"{asked.recipe}: --{option} does nothing for this kind of world. Leave it out.")
    where = {"cluster": asked.scheduler, "workers": asked.workers}
    if recipe.kind == "flat":
        report = cluster.bake_tiles(recipe, asked.out, only=asked.only, rivers=asked.rivers, **where)
        console.say(f"{report}\nWrote {asked.out}")
        return report.passed
    if recipe.kind == "hexes":
        pieces = cluster.bake_hexes(recipe, asked.out, asked.hex, **where)
    elif asked.patch or "patch" in recipe.values:
        pieces = cluster.bake_patches(recipe, asked.out, asked.patch or [recipe.values["patch"]["at"]], **where)
    else:
        raise InputError(f"{asked.recipe}: it is a planet. Give --patch LAT,LON for each patch to bake.")
    failed = [piece for piece in pieces if not piece.passed]
    for piece in failed:
        console.say(f"{piece.folder.name}: {piece.report}")
    reused = sum(piece.reused for piece in pieces)
    console.say(f"{asked.out}: {len(pieces) - reused} baked, {reused} already there, {len(failed)} failed a check.")
    return not failed


def main(arguments: Sequence[str] | None = None) -> int:
    asked = _parse(sys.argv[1:] if arguments is None else arguments)
    console = _Console()
    try:
        from .cluster import ClusterError
    except ImportError as error:
        console.warn(f"error: {error}. Install Dask's `distributed` package for {sys.executable}.")
        return BAD_INPUT
    cancel = threading.Event()
    # A KeyboardInterrupt could land in the middle of one of Dask's calls.
    handlers = {number: signal.signal(number, lambda *_: cancel.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        with control(
            progress=console.progress,
            notice=lambda text: console.warn(f"notice: {text}"),
            cancel=cancel,
            threads=asked.threads,
        ):
            return DONE if _bake(asked, console) else CHECK_FAILED
    except Cancelled:
        console.warn("Cancelled. What is done stays, and the next run goes on from there.")
        return CANCELLED
    except (InputError, OSError, ClusterError) as error:
        console.warn(f"error: {error}")
        return CLUSTER_FAILED if isinstance(error, ClusterError) else BAD_INPUT
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


if __name__ == "__main__":
    sys.exit(main())
