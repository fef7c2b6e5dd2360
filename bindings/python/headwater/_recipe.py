"""Recipes, read from a file or made in code."""

import os
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from . import _native, _toml
from ._control import run
from ._maps import Grid, Heightmap, map_from, window_in
from ._native import InputError

AnyPath = str | os.PathLike[str]


class Recipe:
    """The keys of a recipe file, checked by the same rules. It never changes: `vary` and the like give a new one.

    A table is a dict and a list of tables is a list of dicts. Paths are relative to the recipe's file, or for one made
    in code to the working folder at that time.
    """

    def __init__(self, **keys: Any) -> None:
        values = _toml.merged({}, _toml.plain(keys))
        self._parse(_text_of(values), Path.cwd() / "<recipe>", False)

    @staticmethod
    def read(file: AnyPath) -> "Recipe":
        path = Path(file).absolute()
        return _parsed(_native.recipe_bytes(path), path, True)

    def _parse(self, text: bytes, file: Path, is_files_own: bool) -> None:
        self._handle = _native.parse_recipe(text, file, is_files_own)
        self._text = text
        self._file = file
        self._is_files_own = is_files_own
        self._land: _native.Land | None = None

    @property
    def toml(self) -> str:
        """The text of a recipe file. Once varied, it has no comments."""
        return self._text.decode("utf-8-sig")

    @property
    def values(self) -> dict[str, Any]:
        """A copy of the keys that it sets."""
        values: _toml.Table = _toml.plain(tomllib.loads(self.toml))
        return values

    @property
    def kind(self) -> Literal["flat", "hexes", "planet"]:
        values = self.values
        return "planet" if "planet" in values else "hexes" if "hexes" in values else "flat"

    def vary(self, **changes: Any) -> "Recipe":
        """A dict merges into its table, None removes a key, and any other value replaces the old one."""
        varied = _parsed(_text_of(_toml.merged(self.values, _toml.plain(changes))), self._file, False)
        varied._land = self._land
        return varied

    def with_river(self, name: str, **changes: Any) -> "Recipe":
        """Varies the river of this name, or adds it."""
        rivers = self._rivers()
        rivers[name] = _toml.merged(rivers.get(name, {"name": name}), _toml.plain(changes))
        return self.vary(river=list(rivers.values()))

    def without_river(self, name: str) -> "Recipe":
        rivers = self._rivers()
        if rivers.pop(name, None) is None:
            raise InputError(f"{self._file}: it has no river '{name}'. Its rivers are {list(rivers)}.")
        return self.vary(river=list(rivers.values()) or None)

    def _rivers(self) -> dict[str, _toml.Table]:
        tables = self.values.get("river", [])
        # Default names go by position, so they are written out before a river comes or goes.
        listed = [tables] if isinstance(tables, dict) else tables
        named = [{"name": f"river-{number}", **table} for number, table in enumerate(listed, 1)]
        return {table["name"]: table for table in named}

    @property
    def grid(self) -> Grid:
        return Grid(*_native.land_grid(self._opened()))

    def ground(self, window: Sequence[int] | None = None) -> Heightmap:
        """The uncarved ground, in an array that is yours to change. A window has the whole map's bits."""
        land = self._opened()
        return map_from(run(_native.read_land, land, window_in(Grid(*_native.land_grid(land)), window)))

    def _opened(self) -> _native.Land:
        """The ground is opened or generated again only if what it is made from has changed."""
        self._require("flat")
        self._land = land = run(_native.open_land, self._handle, self._land)
        return land

    def _require(self, kind: str) -> None:
        if self.kind != kind:
            worlds = {"flat": "a flat world", "hexes": "a hex world", "planet": "a planet"}
            users = {"flat": "solve", "hexes": "HexMap", "planet": "Planet"}
            raise InputError(
                f"{self._file}: it describes {worlds[self.kind]}, and this needs {worlds[kind]}. "
                f"Use bake or {users[self.kind]}."
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return _parsed, (self._text, self._file, self._is_files_own)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and (self._file.parent, self.values) == (other._file.parent, other.values)

    def __repr__(self) -> str:
        return f"Recipe({', '.join(f'{key}={value!r}' for key, value in self.values.items())})"


def _text_of(values: _toml.Table) -> bytes:
    # A file with no ground and no river is taken for a slip. In code, the ground may be an array that comes later.
    ground: _toml.Table = {} if values.keys() & {"terrain", "planet", "hexes"} else {"terrain": {}}
    return _toml.dumps({**ground, **values}).lstrip().encode()


def _parsed(text: bytes, file: Path, is_files_own: bool) -> Recipe:
    recipe = Recipe.__new__(Recipe)
    recipe._parse(text, file, is_files_own)
    return recipe


def recipe_of(given: Recipe | AnyPath) -> Recipe:
    return given if isinstance(given, Recipe) else Recipe.read(given)
