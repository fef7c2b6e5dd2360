"""Headwater solves rivers as data, carves them into terrain, meshes their water and verifies the result.

    recipe = headwater.Recipe.read("valley.toml").vary(seed=3)
    ground = recipe.ground()
    world = headwater.carve(ground, headwater.solve(ground, recipe))

`bake` does every stage and writes a folder. `headwater.cluster` does that on many machines.
"""

from ._bake import TiledBake, bake, export, verify_folder
from ._control import control
from ._examples import example
from ._hexes import HexMap, HexTable
from ._maps import Drainage, Grid, Heightmap, Window, drain
from ._native import Cancelled, InputError
from ._native import version as __version__
from ._planet import Planet, PlanetRiver
from ._recipe import Recipe
from ._report import Check, Fault, Report
from ._solution import Lake, Mouth, River, Solution, Stations, solve
from ._water import Culvert, Flood, Mesh, Patches, Polygon, Water, Waterfall
from ._world import Readings, World, carve

__all__ = [
    "Cancelled", "Check", "Culvert", "Drainage", "Fault", "Flood", "Grid", "Heightmap", "HexMap", "HexTable",
    "InputError", "Lake", "Mesh",
    "Mouth", "Patches", "Planet", "PlanetRiver", "Polygon", "Readings", "Recipe", "Report", "River", "Solution",
    "Stations", "TiledBake", "Water", "Waterfall", "Window", "World", "__version__", "bake", "carve", "control",
    "drain", "example", "export", "solve", "verify_folder",
]
