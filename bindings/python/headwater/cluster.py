"""Bakes the tiles, hexes or planet patches of one solution on a Dask cluster.

The solve runs here, once. Every worker must have this package, and see the output folder and the recipe's files at
the same paths. `cluster` is a `distributed.Client` or a scheduler's address. With none, `workers` processes are
started on this machine; they import the calling script, so call from under `if __name__ == "__main__":`.

`headwater.control` gives progress and cancellation, and its `threads` is the number for each task, by default one.
What is done stays when a run fails or is cancelled, and the next run skips it.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from . import _native, _pieces
from ._bake import TiledBake, bake
from ._control import current
from ._hexes import HexMap
from ._native import InputError
from ._options import folder_of, lat_lon_of
from ._planet import Planet
from ._recipe import AnyPath, Recipe, recipe_of
from ._report import Report, report_from
from ._tasks import Batch, Cluster, ClusterError, check_cluster, local_cluster, spread

__all__ = ["ClusterError", "Piece", "bake_hexes", "bake_patches", "bake_tiles", "local_cluster"]

_SOLVE = "solve"
_World = TypeVar("_World", HexMap, Planet)


@dataclass(frozen=True)
class Piece:
    """A hex or a patch, as an ordinary baked folder."""

    at: tuple[float, float]
    """Its q and r, or its latitude and longitude."""
    folder: Path
    passed: bool
    reused: bool
    """An earlier run made it."""

    @property
    def report(self) -> Report:
        return report_from((self.folder / "report.json").read_text(encoding="utf-8"))


def bake_tiles(
    recipe: Recipe | AnyPath,
    out: AnyPath,
    *,
    only: Literal["height"] | None = None,
    rivers: AnyPath | None = None,
    cluster: Cluster = None,
    workers: int | None = None,
) -> Report:
    """Bakes a flat world in tiles, and joins them into one folder. `only` and `rivers` are as in `bake`."""
    check_cluster(cluster, workers)
    recipe, out = recipe_of(recipe), folder_of(out)
    recipe._require("flat")
    if only not in ("height", None):
        raise InputError(f"only: expected 'height' or None, found {only!r}.")
    rivers = None if rivers is None else Path(rivers).absolute()
    plan = TiledBake.plan(recipe, out, only=only, rivers=rivers)
    batch = Batch(out, partial(TiledBake.join, recipe, out, only=only, rivers=rivers), _bake_tile)
    spread(batch, [(f"tile {number}", number) for number in plan.pending()], "Baking tiles", cluster, workers)
    return plan.finish()


def _bake_tile(plan: TiledBake, number: int) -> None:
    plan.bake_tile(number)


def bake_hexes(
    recipe: Recipe | AnyPath,
    out: AnyPath,
    hexes: Iterable[Sequence[int]] | None = None,
    *,
    cluster: Cluster = None,
    workers: int | None = None,
) -> list[Piece]:
    """Bakes these hexes, or all, each into `out`/hex_Q_R."""
    check_cluster(cluster, workers)
    recipe, out = recipe_of(recipe), folder_of(out)
    recipe._require("hexes")
    with _pieces.claimed(out) as attempts:
        reopen = partial(HexMap.open, out / _SOLVE, recipe)
        world = _solved(reopen, recipe, out)
        wanted = map(world._own, world.table.qr.tolist() if hexes is None else hexes)
        names = {f"hex_{q}_{r}": (q, r) for q, r in wanted}
        return _Pieces(recipe, world.id, out, attempts).make(reopen, names, "Baking hexes", cluster, workers)


def bake_patches(
    recipe: Recipe | AnyPath,
    out: AnyPath,
    points: Iterable[Sequence[float]],
    *,
    cluster: Cluster = None,
    workers: int | None = None,
) -> list[Piece]:
    """Bakes a planet's patch round each latitude and longitude, into `out`/patch_LAT_LON."""
    check_cluster(cluster, workers)
    recipe, out = recipe_of(recipe), folder_of(out)
    recipe._require("planet")
    names = {f"patch_{at[0]!r}_{at[1]!r}": at for at in (lat_lon_of(point, "points") for point in points)}
    with _pieces.claimed(out) as attempts:
        reopen = partial(Planet.open, out / _SOLVE, recipe)
        world = _solved(reopen, recipe.vary(patch=None), out)
        return _Pieces(recipe, world.id, out, attempts).make(reopen, names, "Baking patches", cluster, workers)


def _solved(reopen: Callable[[], _World], recipe: Recipe, out: Path) -> _World:
    """The saved solve, made anew unless it is there and is this recipe's."""
    with suppress(InputError):
        return reopen()
    bake(recipe, out / _SOLVE, only="solution")
    return reopen()


class _Pieces:
    """The hexes or patches of one world in one folder."""

    def __init__(self, recipe: Recipe, world: str, out: Path, attempts: Path) -> None:
        # The world's id covers the files that the recipe names.
        made_from = json.dumps([_native.version, world, recipe.values], sort_keys=True)
        self.key = hashlib.sha256(made_from.encode()).hexdigest()
        self.out = out
        self.attempts = attempts

    def make(
        self, reopen: Callable[[], _World], names: dict[str, Any], stage: str, cluster: Cluster, workers: int | None
    ) -> list[Piece]:
        earlier = {name: _pieces.outcome_in(self.out / name, self.key) for name in names}
        kept = set(self.out.glob("*.kept-*"))
        missing = [(name, (name, at)) for name, at in names.items() if earlier[name] is None]
        spread(Batch(self.out, reopen, self.bake_one), missing, stage, cluster, workers)
        for folder in sorted(set(self.out.glob("*.kept-*")) - kept):
            current.get().notice(f"files that were edited, or did not come from Headwater, are kept in {folder}.")
        return [self.piece(name, at, earlier[name]) for name, at in names.items()]

    def bake_one(self, world: HexMap | Planet, item: tuple[str, Any]) -> None:
        name, at = item
        _pieces.publish(self.out / name, self.attempts, self.key, partial(world.bake, at))

    def piece(self, name: str, at: tuple[float, float], earlier: bool | None) -> Piece:
        passed = _pieces.outcome_in(self.out / name, self.key) if earlier is None else earlier
        if passed is None:
            raise ClusterError(f"{self.out / name}: a worker baked it, but it is not here. Use a shared folder.")
        return Piece(at, self.out / name, passed, earlier is not None)
