import pickle
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
from support import HILLS, PLANET, SOURCE, valley_heights

import headwater as hw


@pytest.mark.parametrize("file", sorted((SOURCE / "examples").glob("*.toml")), ids=lambda file: file.name)
def test_an_example_keeps_its_values_when_it_is_written_again(file):
    assert tomllib.loads(hw.Recipe.read(file).vary().toml) == tomllib.loads(file.read_text())


def test_vary_merges_tables_removes_keys_and_leaves_the_original():
    before = HILLS.values
    varied = HILLS.vary(seed=np.int64(9), terrain={"relief": None, "cell_size": np.float32(4)}, network={})
    assert varied.values == {**before, "seed": 9, "terrain": {"size": 510, "cell_size": 4}, "network": {}}
    varied.values["terrain"]["size"] = 16
    assert varied.values["terrain"]["size"] == 510
    assert HILLS.values == before


def test_rivers_are_varied_added_and_removed_by_name():
    line = np.array([[0, 0], [50, 50.5]])
    recipe = hw.Recipe(river=[{"sketch": line}, {"sketch": line, "carve": {"berm": 2}}])
    recipe = recipe.without_river("river-1").with_river("river-2", carve={"bank_slope": 4}).with_river("a", sketch=line)
    assert recipe.values["river"] == [
        {"name": "river-2", "sketch": line.tolist(), "carve": {"berm": 2, "bank_slope": 4}},
        {"name": "a", "sketch": line.tolist()},
    ]
    with pytest.raises(hw.InputError, match="no river 'b'.*'river-2', 'a'"):
        recipe.without_river("b")


def test_text_stays_text():
    name = 'a "b"\\\n[terrain]\x7f é 🌊'
    assert HILLS.with_river(name, sketch=[[0, 0], [9, 9]]).values["river"][1]["name"] == name


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"carve": {"bank_slope": 0.5}}, ">: carve.bank_slope: expected a number from 1 to 20"),
        ({"terrain": {"releif": 3}}, "Did you mean 'relief'?"),
        ({"terrain": {"relief": float("nan")}}, "terrain.relief: expected a number from 0 to 5000"),
        ({"river": [{"sketch": [[0, 0], [5, 5]], "width": -1}]}, "river[0].width: expected"),
        ({"river": [{"sketch": [[0, 0], None]}]}, "river.sketch: the list holds None"),
        ({"seed": 2**63}, "seed: 9223372036854775808 is too large"),
        ({"seed": True}, "seed: expected a whole number"),
        ({"terrain": {"size": {1, 2}}}, "terrain.size: a recipe cannot hold a set"),
    ],
)
def test_settings_are_checked_as_a_file_is(changes, message):
    with pytest.raises(hw.InputError, match=re.escape(message)):
        HILLS.vary(**changes)


def test_a_file_is_read_as_windows_saves_it_and_its_errors_have_lines():
    saved = b"\xef\xbb\xbfSeed = 2\r\n[Terrain]\r\nSize = 64\r\n[river]\r\nsketch = [[0,0],[9,9]]\r\n"
    Path("a.toml").write_bytes(saved)
    varied = hw.Recipe.read("a.toml").vary(terrain={"size": 32}).with_river("river-1", width=5)
    assert (varied.values["terrain"], varied.values["river"][0]["width"]) == ({"size": 32}, 5)
    Path("a.toml").write_text("[terrain]\n\nsize = 1\n")
    with pytest.raises(hw.InputError, match=r"a\.toml:3: terrain\.size"):
        hw.Recipe.read("a.toml")
    with pytest.raises(hw.InputError, match="missing"):
        hw.Recipe.read("missing\udcff.toml")


def test_a_recipe_finds_its_files_from_any_folder_and_sees_them_change(monkeypatch):
    file = Path("maps/valley.r32").absolute()
    file.parent.mkdir()
    heights = valley_heights().astype(np.float32)
    heights.tofile(file)
    terrain = {"file": Path("maps/valley.r32"), "samples": (129, 97), "cell_size": 1, "height_range": (0, 1)}
    recipe = hw.Recipe(terrain=terrain)
    monkeypatch.chdir("maps")
    recipe = pickle.loads(pickle.dumps(recipe))
    assert np.array_equal(recipe.ground(), heights)
    (heights + 1).tofile(file)
    assert np.array_equal(recipe.ground(), heights + 1)
    with pytest.raises(hw.InputError, match="grid of its terrain file"):
        hw.solve(hw.Heightmap(heights, 2), recipe)


def test_a_window_of_the_ground_is_that_part_of_the_whole():
    whole = HILLS.ground()
    window = hw.Window(100, 30, 41, 70)
    part = HILLS.ground(window)
    assert np.array_equal(part.heights, whole.heights[window.slices])
    assert (part.x[0], part.y[0]) == (200, 510 - 60)
    assert not np.array_equal(HILLS.vary(seed=4).ground(window), part)
    for bad in (250, 0, 10, 10), (0, 0, 0, 5), (0, 0, 5), (0.5, 0, 5, 5), (0, 0, 2**40, 1):
        with pytest.raises(hw.InputError, match="window"):
            HILLS.ground(bad)
    with pytest.raises(hw.InputError, match="whole map"):
        hw.solve(part, HILLS)
    with pytest.raises(hw.InputError, match="describes a planet"):
        PLANET.ground()


def test_the_examples_come_with_the_package():
    assert hw.Recipe.read(hw.example("village")).kind == "flat"
    assert hw.Recipe.read(hw.example("hexes")).kind == "hexes"
    with pytest.raises(hw.InputError, match="no example 'vale'.*valley"):
        hw.example("vale")
