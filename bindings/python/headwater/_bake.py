"""Whole bakes, from a recipe to a folder."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, get_args

from . import _native
from ._control import run
from ._maps import Window, point_of
from ._options import Only, Options, folder_of
from ._recipe import AnyPath, Recipe, recipe_of
from ._report import Report, report_from

# In the library's order.
Engine = Literal["unreal", "unity", "godot", "beamng", "gis"]


def bake(
    recipe: Recipe | AnyPath,
    out: AnyPath | None,
    *,
    only: Only | None = None,
    rivers: AnyPath | None = None,
    window: Sequence[int] | None = None,
    hex: Sequence[int] | None = None,
    patch: Sequence[float] | None = None,
    memory: float | None = None,
) -> Report:
    """What `headwater bake` does. The outputs replace earlier ones only once all are written.

    out: the folder to write, or None for a dry run.
    only: "ground", "solution" as `headwater solve`, or "height" for no meshes, maps and pictures.
    rivers: a saved solve, to use instead of solving.
    window, hex, patch: one part of the world: (column, row, columns, rows), (q, r) or (latitude, longitude).
    memory: the gigabytes that a bake in tiles aims to stay under.
    """
    options = Options(out, only, rivers=rivers, window=window, hex=hex, patch=patch, memory=memory)
    return report_from(run(_native.bake, recipe_of(recipe)._handle, options))


def verify_folder(folder: AnyPath, edited: AnyPath | None = None, **terrain: Any) -> Report:
    """What `headwater verify` does. `edited` is a heightmap file, and the keywords are its `[terrain]` keys."""
    recipe = None if edited is None and not terrain else Recipe(terrain={"file": edited or "", **terrain})._handle
    return report_from(run(_native.verify_folder, folder, recipe))


def export(
    folder: AnyPath,
    to: Engine,
    out: AnyPath,
    *,
    size: int | None = None,
    carve: bool = False,
    origin: Sequence[float] | None = None,
    height_range: Sequence[float] | None = None,
    level: str | None = None,
) -> Report:
    """What `headwater export` does with a baked folder."""
    if to not in get_args(Engine):
        raise _native.InputError(f"to: expected one of {get_args(Engine)}, found {to!r}.")
    options = {
        "engine": get_args(Engine).index(to), "out": folder_of(out), "size": size, "carve": carve, "level": level,
        "origin": origin if origin is None else point_of(origin, "origin", "(x, y)", (1e9, 1e9)),
        "height_range": None if height_range is None else point_of(height_range, "height_range", "(low, high)",
                                                                   (1e6, 1e6)),
    }
    return report_from(run(_native.export, folder, options))


class TiledBake:
    """A bake that processes share through its folder: one calls `plan`, any `bake_tile`, and one `finish`."""

    def __init__(self, handle: _native.Tiles) -> None:
        self._handle = handle

    @staticmethod
    def plan(
        recipe: Recipe | AnyPath, out: AnyPath, *, only: Only | None = None, rivers: AnyPath | None = None
    ) -> "TiledBake":
        """Solves the world, unless the folder holds that solution already, and saves what the tiles need."""
        options = Options(folder_of(out), only, rivers=rivers)
        return TiledBake(run(_native.open_tiles, recipe_of(recipe)._handle, options, False))

    @staticmethod
    def join(
        recipe: Recipe | AnyPath, out: AnyPath, *, only: Only | None = None, rivers: AnyPath | None = None
    ) -> "TiledBake":
        """Joins a bake that was planned with the same arguments."""
        options = Options(folder_of(out), only, rivers=rivers)
        return TiledBake(run(_native.open_tiles, recipe_of(recipe)._handle, options, True))

    @cached_property
    def tiles(self) -> list[Window]:
        return [Window(*window) for window in _native.tile_windows(self._handle)]

    def pending(self) -> list[int]:
        """The numbers of the tiles that are missing, or were baked from other inputs."""
        return run(_native.pending_tiles, self._handle)

    def bake_tile(self, number: int) -> None:
        """The tile appears whole or not at all, so a retry is harmless."""
        if not 0 <= number < len(self.tiles):
            raise IndexError(f"there is no tile {number}: they are numbered 0 to {len(self.tiles) - 1}")
        run(_native.bake_tile, self._handle, number)

    def finish(self) -> Report:
        """Joins the tiles into one baked folder."""
        return report_from(run(_native.finish_tiles, self._handle))
