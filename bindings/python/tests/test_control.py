import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import BROOK, HILLS, PATIENCE, contents_of, python

import headwater as hw


def test_progress_and_notices_come_on_the_callers_thread(ground, caplog):
    uphill = BROOK.with_river("brook", sketch=[[128, 48], [10, 48]])
    told, notices = [], []
    with hw.control(progress=lambda *step: told.append((threading.current_thread(), *step))):
        with hw.control(notice=notices.append):
            hw.carve(ground, hw.solve(ground, uphill))
    threads, stages, shares = zip(*told)
    assert set(threads) == {threading.current_thread()}
    assert len(set(stages)) > 1 and min(shares) == 0 and max(shares) == 1
    assert "brook" in notices[0] and not caplog.messages
    hw.solve(ground, uphill)
    assert caplog.messages == notices


def test_an_exception_in_a_callback_stops_the_bake_and_leaves_nothing():
    class Stop(Exception):
        pass

    def progress(stage, done):
        assert not raised
        if Path("out/.headwater-staging/new/height.tif").exists():
            raised.append(Stop())
            raise raised[0]

    raised = []
    with hw.control(progress=progress), pytest.raises(Stop) as caught:
        hw.bake(HILLS, "out")
    assert caught.value is raised[0] and caught.traceback[-1].name == "progress"
    assert contents_of(".") == {}
    assert hw.bake(HILLS, "out", only="height").passed


def test_another_thread_cancels():
    started, cancel = threading.Event(), threading.Event()

    def bake():
        with hw.control(progress=lambda *_: (started.set(), cancel.wait(PATIENCE)), cancel=cancel):
            hw.bake(HILLS, "out")

    with ThreadPoolExecutor(1) as pool:
        baking = pool.submit(bake)
        assert started.wait(PATIENCE)
        cancel.set()
        assert isinstance(baking.exception(), hw.Cancelled)
    assert contents_of(".") == {}


def test_the_gil_is_released(ground):
    """With no forced switches, a thread gets the GIL only when its holder lets go."""
    in_library, seen = False, []
    go = threading.Lock()
    go.acquire()

    def look():
        with go:
            seen.append(in_library)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e6)
    try:
        other = threading.Thread(target=look)
        other.start()
        job = hw._control.Job()
        go.release()
        in_library = True
        for _ in range(1000):
            # The bare call, since NumPy lets go of the GIL too.
            hw._native.solve(job, ground, BROOK._handle, None)
            if seen:
                break
        in_library = False
        other.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen == [True]


def test_ctrl_c_stops_a_bake_that_has_no_callbacks():
    def press_once_it_has_begun():
        while not Path("out").exists() and not over.wait(0.001):
            pass
        if not over.is_set():
            os.kill(os.getpid(), signal.SIGINT)

    over = threading.Event()
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press_once_it_has_begun).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            hw.bake(HILLS.vary(terrain={"size": 1024, "cell_size": 0.25}), "out")
    finally:
        over.set()
        signal.signal(signal.SIGINT, earlier)
    assert contents_of(".") == {}


def test_python_may_exit_while_a_daemon_thread_bakes():
    script = """
import threading, headwater as hw
started = threading.Event()
def bake():
    with hw.control(progress=lambda stage, done: done > 0 and started.set()):
        try:
            hw.bake(hw.Recipe(terrain={"size": 4096}), "out")
        except hw.Cancelled:
            pass
threading.Thread(target=bake, daemon=True).start()
started.wait()
"""
    outcome = python("-c", script)
    assert (outcome.returncode, outcome.stderr, contents_of(".")) == (0, "", {})


def test_threads_may_share_a_world_and_their_number_changes_nothing(ground, world):
    def carved(threads):
        with hw.control(threads=threads):
            return hw.carve(ground, world.solution).ground.heights.tobytes(), float(world.query((60, 48)).level)

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(carved, range(4)))) == 1
    with pytest.raises(hw.InputError, match="threads"), hw.control(threads=-1):
        pass
