import os
import shutil
import threading
from pathlib import Path

import distributed
import psutil
import pytest
import traps
from support import HEXES, HILLS, PATIENCE, PLANET, contents_of, program, python

import headwater as hw
from headwater import _pieces, cluster
from headwater.__main__ import main

TILED = HILLS.vary(tiles={"size": 128})
PATCHES = PLANET.vary(patch={"at": (0, 0), "size": 256, "cell_size": 4})
THREE_HEXES = [(0, 0), (1, 0), (-1, 1)]
THREE_POINTS = [(10.0, 20.0), (-35.5, 100.0), (60.0, -70.0)]


@pytest.fixture(scope="module")
def two_workers():
    with cluster.local_cluster(2) as local, distributed.Client(local, set_as_default=False) as client:
        yield client


@pytest.fixture
def client(two_workers):
    two_workers.wait_for_workers(2, timeout=PATIENCE)
    Path("notes").mkdir()
    trap(two_workers, None)
    return two_workers


def trap(client, action):
    client.run(traps.install, Path("notes").absolute(), action)


def noted(name):
    file = Path("notes", name)
    return file.read_text().split() if file.exists() else []


def baked_files(folder):
    return {name: digest for name, digest in contents_of(folder).items() if name != _pieces.RECORD}


def test_a_local_cluster_is_two_processes_that_listen_only_on_loopback(client):
    workers = set(client.run(os.getpid).values())
    assert len(workers - {os.getpid()}) == 2
    sockets = [one for pid in (os.getpid(), *workers) for one in psutil.Process(pid).connections()]
    assert {one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_tiles_have_the_bytes_of_one_process_though_a_worker_is_killed_midway(client):
    trap(client, traps.die_once)
    workers = set(client.run(os.getpid).values())
    shares = []
    with hw.control(progress=lambda stage, done: stage == "Baking tiles" and shares.append(done)):
        report = cluster.bake_tiles(TILED, "spread", cluster=client)
    assert Path("notes/sprung").exists() and sum(map(psutil.pid_exists, workers)) == 1
    assert report.passed and shares == [0, 0.25, 0.5, 0.75, 1]
    assert len(noted("opened")) == len(set(noted("opened"))) < len(noted("baked"))
    Path("tiled.toml").write_text(TILED.toml)
    assert program("bake", "tiled.toml", "--out", "single").returncode == 0
    assert contents_of("spread") == contents_of("single")

    client.wait_for_workers(2, timeout=PATIENCE)
    trap(client, traps.fail)
    assert cluster.bake_tiles(TILED, "spread", cluster=client) == report
    assert contents_of("spread") == contents_of("single")


def test_hexes_have_the_bytes_of_one_process_though_a_worker_is_killed_holding_one(client):
    trap(client, traps.die_once)
    pieces = cluster.bake_hexes(HEXES, "out", THREE_HEXES, cluster=client)
    assert Path("notes/sprung").exists()
    assert sorted(os.listdir("out")) == ["hex_-1_1", "hex_0_0", "hex_1_0", "solve"]
    assert [piece.at for piece in pieces] == THREE_HEXES
    for piece in pieces:
        assert hw.bake(HEXES, "single", hex=piece.at) == piece.report
        assert baked_files(piece.folder) == contents_of("single") and piece.passed and not piece.reused


def test_a_second_run_bakes_only_the_patches_that_are_missing_damaged_or_stale(client):
    def baked(recipe):
        return [not piece.reused for piece in cluster.bake_patches(recipe, "out", THREE_POINTS, cluster=client)]

    assert baked(PATCHES) == [True] * 3
    assert len(noted("opened")) == len(set(noted("opened")))
    hw.bake(PATCHES, "single", patch=THREE_POINTS[1])
    assert baked_files("out/patch_-35.5_100.0") == contents_of("single")
    whole, solved = contents_of("out"), os.stat("out/solve/planet.json")

    assert baked(PATCHES) == [False] * 3 and len(noted("baked")) == 3
    shutil.rmtree("out/patch_10.0_20.0")
    os.remove("out/patch_60.0_-70.0/water.glb")
    assert baked(PATCHES) == [True, False, True]
    assert contents_of("out") == whole and os.stat("out/solve/planet.json").st_ino == solved.st_ino

    Path("out/patch_10.0_20.0/mine.txt").write_text("mine")
    notices = []
    with hw.control(notice=notices.append):
        assert baked(PATCHES.vary(seed=5)) == [True] * 3
    (kept,) = Path("out").glob("*.kept-*")
    assert os.listdir(kept) == ["mine.txt"] and kept.name in notices[-1]


def test_a_cancelled_run_stops_its_workers_and_the_next_goes_on(client):
    trap(client, traps.hold_all_but_one)
    cancel = threading.Event()
    with hw.control(cancel=cancel, progress=lambda stage, done: stage == "Baking patches" and done and cancel.set()):
        with pytest.raises(hw.Cancelled):
            cluster.bake_patches(PATCHES, "out", THREE_POINTS, cluster=client)
    assert len(os.listdir("out")) == 2
    trap(client, None)
    assert sum(piece.reused for piece in cluster.bake_patches(PATCHES, "out", THREE_POINTS, cluster=client)) == 1


def test_a_failure_names_the_piece_and_the_cause(client):
    trap(client, traps.fail)
    with pytest.raises(cluster.ClusterError, match="patch_10.0_20.0: .*the disk is full"):
        cluster.bake_patches(PATCHES, "out", THREE_POINTS[:1], cluster=client)
    assert os.listdir("out") == ["solve"]
    with pytest.raises(hw.InputError, match="patch_10.0_20.0: .*<recipe>"):
        cluster.bake_patches(PATCHES.vary(patch={"size": 1e6}), "out", THREE_POINTS[:1], cluster=client)
    with _pieces.claimed(Path("out")), pytest.raises(hw.InputError, match="another job"):
        cluster.bake_patches(PATCHES, "out", THREE_POINTS, cluster=client)


def test_an_attempt_that_is_overtaken_by_its_retry_does_no_harm():
    planet = hw.Planet.make(PATCHES)
    folder = Path("out/piece")
    with _pieces.claimed(Path("out")) as attempts:

        def overtaken(attempt):
            _pieces.publish(folder, attempts, "key", lambda retry: planet.bake((10, 20), retry))
            published.append(folder.stat().st_ino)
            return planet.bake((10, 20), attempt)

        published = []
        _pieces.publish(folder, attempts, "key", overtaken)
    assert published == [folder.stat().st_ino] and os.listdir("out") == ["piece"]
    assert hw.verify_folder(folder).passed


def test_the_command_joins_a_named_cluster(client, capsys):
    Path("hexes.toml").write_text(HEXES.toml)
    command = ["hexes.toml", "--out", "out", "--scheduler", client.scheduler.address]
    assert main([*command, "--hex", "-1,0"]) == 0
    assert "1 baked, 0 already there" in capsys.readouterr().out and len(noted("baked")) == 1
    for more, message in ("--hex 7,7", "no hex 7,7"), ("--patch 1,1", "--patch"), ("--workers 2", "named"):
        assert main([*command, *more.split()]) == 2
        assert message in capsys.readouterr().err


def test_the_command_starts_a_cluster_of_its_own():
    Path("planet.toml").write_text(PATCHES.toml)
    outcome = python("-m", "headwater", "planet.toml", "--out", "out", "--patch", "-35.5,100")
    assert (outcome.returncode, outcome.stdout) == (0, "out: 1 baked, 0 already there, 0 failed a check.\n")
    assert outcome.stderr.endswith("Baking patches: 100%\n")
    assert hw.verify_folder("out/patch_-35.5_100.0").passed
