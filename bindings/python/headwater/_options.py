"""The options of a bake, checked as the command line checks them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ._maps import point_of, whole_numbers, window_of
from ._native import InputError
from ._recipe import AnyPath

Only = Literal["ground", "solution", "height"]

# In the order of the library's goals.
GOALS = ("ground", "solution", "height", None)
LAT_LON_LIMITS = (90, 360)


def lat_lon_of(point: Sequence[float], name: str) -> tuple[float, float]:
    return point_of(point, name, "(latitude, longitude)", LAT_LON_LIMITS)


def hex_of(given: Sequence[int]) -> tuple[int, int]:
    q, r = whole_numbers(given, "hex", "q, r")
    return q, r


def folder_of(out: AnyPath) -> Path:
    if not os.fspath(out):
        raise InputError('out: the path is empty. Name the folder to write; "." is this one.')
    return Path(out).absolute()


class Options:
    def __init__(
        self,
        out: AnyPath | None,
        only: Only | None = None,
        *,
        rivers: AnyPath | None = None,
        window: Sequence[int] | None = None,
        hex: Sequence[int] | None = None,
        patch: Sequence[float] | None = None,
        memory: float | None = None,
    ) -> None:
        if only not in GOALS:
            raise InputError(f"only: expected one of {GOALS}, found {only!r}.")
        if only == "ground" and rivers is not None:
            raise InputError('only="ground" carves nothing, so it has no use for rivers. Leave one of them out.')
        if sum(part is not None for part in (window, hex, patch)) > 1:
            raise InputError("a bake makes one part of a world. Give only one of window, hex and patch.")
        if memory is not None and not 0 < memory <= 1e6:
            raise InputError(f"memory: expected gigabytes, over 0 and up to a million, found {memory}.")
        self.out = Path() if out is None else folder_of(out)
        self.dry_run = out is None
        self.goal = GOALS.index(only)
        self.rivers = None if rivers is None else Path(rivers).absolute()
        self.window = None if window is None else window_of(window)
        self.hex = None if hex is None else hex_of(hex)
        self.patch = None if patch is None else lat_lon_of(patch, "patch")
        self.memory = memory
