"""Runs in Dask's worker processes, to act at a known point of a bake: when a piece's heights are being written."""

import os
import signal
from pathlib import Path

from support import PATIENCE

import headwater as hw

BAKERS = (hw.TiledBake, "bake_tile"), (hw.HexMap, "bake"), (hw.Planet, "bake")
OPENERS = (hw.TiledBake, "join"), (hw.HexMap, "open"), (hw.Planet, "open")
ORIGINALS = {(kind, name): getattr(kind, name) for kind, name in BAKERS + OPENERS}
PASSING = []


def install(notes, action=None):
    """Each opening and each piece adds a line with its process's id to a file in `notes`."""

    def note(name):
        with open(Path(notes, name), "a") as file:
            print(os.getpid(), file=file)

    def progress(stage, done):
        if action and stage == "Writing the heights" and done > 0:
            action(Path(notes))

    def watched(original, name):
        def call(*arguments, **named):
            note(name)
            with hw.control(progress=progress):
                return original(*arguments, **named)

        return call

    for kind, name in BAKERS:
        setattr(kind, name, watched(ORIGINALS[kind, name], "baked"))
    for kind, name in OPENERS:
        setattr(kind, name, staticmethod(watched(ORIGINALS[kind, name], "opened")))


def is_first(notes):
    try:
        (notes / "sprung").mkdir()
    except FileExistsError:
        return False
    return True


def die_once(notes):
    if is_first(notes):
        os.kill(os.getpid(), signal.SIGKILL)


def fail(notes):
    raise OSError("the disk is full")


def hold_all_but_one(notes):
    """The first piece to get here goes on. The others wait until the driver stops them."""
    job = hw._control.current.get()
    if is_first(notes):
        PASSING.append(job)
    if not any(job is passing for passing in PASSING):
        job.cancels[-1].wait(PATIENCE)
