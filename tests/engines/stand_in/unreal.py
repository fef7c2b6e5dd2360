"""A strict stand-in for the part of the Unreal editor's `unreal` module that an export's script may use.

It has the traps that are documented for the engine, each in its worst reported form. It is a model, and proves nothing
about the real editor. Names with a leading underscore are not Unreal's: they are for tests. The module holds one
level, so load it afresh for each, as unreal_editor.py does.
"""

import copy
import enum
import json
import struct
from pathlib import Path

import numpy as np

_version = "5.6.1-44394996+++UE5+Release-5.6"
_actors = []
_assets = {}
_log = []  # (severity, text)
_edits = []  # Every change to the level or its assets.
_imports = []


def log(text):
    _log.append(("log", text))


def log_warning(text):
    _log.append(("warning", text))


def log_error(text):
    _log.append(("error", text))


def _single(number):
    return float(np.float32(number))


def _require(value, kind):
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is not a {kind}")
    return value


class SplineCoordinateSpace(enum.Enum):
    LOCAL = 0
    WORLD = 1


class CollisionTraceFlag(enum.Enum):
    CTF_USE_DEFAULT = 0
    CTF_USE_COMPLEX_AS_SIMPLE = 3


class Name:
    """Not a str, and blind to case."""

    def __init__(self, text):
        if len(text) > 1023:
            raise ValueError("a Name is too long")
        self._text = text

    def __str__(self):
        return self._text

    def __eq__(self, other):
        return self._text.lower() == str(other).lower()


class _Reflected:
    """Has only its declared properties, each of one type. Structs and lists go in and out as copies."""

    _defaults = {}

    def __init__(self):
        self._values = {}
        for kind in reversed(type(self).__mro__):
            self._values.update(copy.deepcopy(vars(kind).get("_defaults", {})))

    def __setattr__(self, name, value):
        if not name.startswith("_"):
            raise AttributeError(f"{type(self).__name__} has no writable attribute {name}")
        super().__setattr__(name, value)

    def get_editor_property(self, name):
        if name not in self._values:
            raise AttributeError(f"{type(self).__name__} has no property {name}")
        return self._copied(self._values[name])

    def set_editor_property(self, name, value):
        old = self.get_editor_property(name)
        if old is None or isinstance(old, Object):
            _require(value, (Object, type(None)))
        else:
            _require(value, (int, float) if isinstance(old, float) else type(old))
        self._values[name] = self._copied(value)

    @staticmethod
    def _copied(value):
        return value if isinstance(value, Object) else copy.deepcopy(value)


class Vector:
    __slots__ = ("x", "y", "z")

    def __init__(self, x=0.0, y=0.0, z=0.0):
        self.x, self.y, self.z = float(x), float(y), float(z)

    def _array(self):
        return np.array([self.x, self.y, self.z])


class Vector2D:
    __slots__ = ("x", "y")

    def __init__(self, x=0.0, y=0.0):
        self.x, self.y = float(x), float(y)


class IntPoint:
    __slots__ = ("x", "y")

    def __init__(self, x=0, y=0):
        self.x, self.y = _require(x, int), _require(y, int)


class Rotator:
    __slots__ = ("roll", "pitch", "yaw")

    def __init__(self, roll=0.0, pitch=0.0, yaw=0.0):
        self.roll, self.pitch, self.yaw = roll, pitch, yaw


class Transform:
    def __init__(self, location, rotation, scale):
        self._parts = location._array(), copy.copy(rotation), scale._array()


class WaterCurveSettings(_Reflected):
    _defaults = {"use_curve_channel": True, "channel_depth": 0.0}


class MeshNaniteSettings(_Reflected):
    _defaults = {"enabled": True}


class Object(_Reflected):
    _count = 0

    def __init__(self, name=None):
        super().__init__()
        Object._count += 1
        self._name = name or f"{type(self).__name__}_{Object._count}"

    def get_name(self):
        return self._name

    def modify(self):
        _edits.append(self)

    def set_editor_property(self, name, value):
        super().set_editor_property(name, value)
        self.modify()


class Actor(Object):
    _defaults = {"tags": []}

    def __init__(self):
        super().__init__()
        self._location, self._scale, self._rotation = np.zeros(3), np.ones(3), Rotator()
        self._label, self._folder, self._components = self._name, "", []

    def get_actor_location(self):
        return Vector(*self._location)

    def get_actor_scale3d(self):
        return Vector(*self._scale)

    def get_actor_rotation(self):
        return copy.copy(self._rotation)

    def set_actor_transform(self, new_transform, sweep, teleport):
        self._location, self._rotation, self._scale = copy.deepcopy(new_transform._parts)
        self.modify()

    def get_actor_label(self):
        return self._label

    def set_actor_label(self, new_actor_label):
        self._label = _require(new_actor_label, str)
        self.modify()

    def set_folder_path(self, new_folder_path):
        self._folder = new_folder_path
        self.modify()

    def get_components_by_class(self, component_class):
        return [part for part in self._components if isinstance(part, component_class)]


def _all(kind):
    return [actor for actor in _actors if isinstance(actor, kind)]


# Landscape


class LandscapeHeightfieldCollisionComponent(Object):
    """A block of a landscape's quads. A ray exactly on its far rim misses."""

    def __init__(self, landscape, rows, columns):
        super().__init__()
        self._landscape, self._rows, self._columns = landscape, rows, columns

    def _bounds(self):
        land, rows, columns = self._landscape, self._rows, self._columns
        block = land._collision[rows.start:rows.stop + 1, columns.start:columns.stop + 1]
        ends = land._location + land._scale * [[columns.start, rows.start, block.min()],
                                               [columns.stop, rows.stop, block.max()]]
        return ends.min(axis=0), ends.max(axis=0)

    def line_trace_component(self, trace_start, trace_end, trace_complex, show_trace, persistent_show_trace):
        if (trace_start.x, trace_start.y) != (trace_end.x, trace_end.y):
            raise ValueError("the stand-in traces only vertical rays")
        land = self._landscape
        x, y, _ = (trace_start._array() - land._location) / land._scale
        column, row = int(np.floor(x)), int(np.floor(y))
        if row not in self._rows or column not in self._columns or land._holes[row, column]:
            return None
        (a, b), (c, d) = land._collision[row:row + 2, column:column + 2]
        u, v = x - column, y - row
        local = a + u * (b - a) + v * (d - b) if u > v else a + v * (c - a) + u * (d - c)
        z = land._location[2] + land._scale[2] * local
        if not trace_end.z <= z <= trace_start.z:
            return None
        return Vector(trace_start.x, trace_start.y, z), Vector(0, 0, 1), Name("None"), None


class LandscapeStreamingProxy(Actor):
    _defaults = {"landscape_actor_ref": None}


class Landscape(Actor):
    def __init__(self, samples, location, scale, holes=None):
        """A vertex that is true in `holes` removes the quad to its +X and +Y."""
        super().__init__()
        self._location, self._scale = np.array(location, float), np.array(scale, float)
        self._imported = (np.asarray(samples, float) - 32768) / 128
        self._collision = self._imported.copy()
        self._holes = np.zeros(self._imported.shape, bool) if holes is None else np.asarray(holes, bool)
        rows, columns = ([range(start, min(start + 63, count - 1)) for start in range(0, count - 1, 63)]
                         for count in self._imported.shape)
        self._components = [LandscapeHeightfieldCollisionComponent(self, r, c) for r in rows for c in columns]

    def force_layers_full_update(self):
        """Until this or the editor's next frame, traces meet the ground as it was."""
        self._merge_layers()

    def _merge_layers(self):
        self._collision = self._imported.copy()
        for body in _all(_WaterBody):
            for at in body._spline._world_points() if body._carves() else []:
                column, row = np.rint((at - self._location) / self._scale)[:2].astype(int)
                if row >= 0 and column >= 0:
                    patch = np.s_[max(row - 1, 0):row + 2, max(column - 1, 0):column + 2]
                    self._collision[patch] = self._imported[patch] - 150 / self._scale[2]

    def _carved(self):
        self._merge_layers()
        return not np.array_equal(self._collision, self._imported)

    def _partition(self):
        """As World Partition does, moves the components to actors of their own."""
        for part in self._components:
            proxy = LandscapeStreamingProxy()
            proxy._values["landscape_actor_ref"], proxy._components = self, [part]
            _actors.append(proxy)
        self._components = []


# Water


class _SplinePoint:
    def __init__(self, at):
        self.at, self.tangents, self.scale = at, None, np.ones(3)
        self.width, self.depth, self.velocity = 2048.0, 150.0, 128.0


class WaterSplineComponent(Object):
    def __init__(self, body):
        super().__init__()
        self._body, self._closed = body, False
        self._points = [_SplinePoint(np.array(at, float)) for at in ((0, 0, 0), (7000, -3000, 0), (6500, 6500, 0))]

    def _origin(self, space):
        return self._body._location * (_require(space, SplineCoordinateSpace) is SplineCoordinateSpace.WORLD)

    def _world_points(self):
        return np.array([point.at for point in self._points]) + self._body._location

    def _tangents(self, index):
        """Automatic unless they were set."""
        before, after = self._points[max(index - 1, 0)], self._points[min(index + 1, len(self._points) - 1)]
        return self._points[index].tangents or ((after.at - before.at) / 2,) * 2

    def set_spline_points(self, points, coordinate_space, update_spline=True):
        self._points = [_SplinePoint(point._array() - self._origin(coordinate_space)) for point in points]
        self.modify()

    def set_closed_loop(self, closed_loop, update_spline=True):
        self._closed = closed_loop
        self.modify()

    def set_tangents_at_spline_point(self, point_index, arrive_tangent, leave_tangent, coordinate_space,
                                     update_spline=True):
        self._points[point_index].tangents = (arrive_tangent._array(), leave_tangent._array())
        self.modify()

    def set_scale_at_spline_point(self, point_index, scale_vector, update_spline=True):
        self._points[point_index].scale = scale_vector._array()
        self.modify()

    def update_spline(self):
        """Updates the curve, and not the water."""
        self.modify()

    def get_number_of_spline_points(self):
        return len(self._points)

    def get_location_at_spline_point(self, point_index, coordinate_space):
        return Vector(*self._points[point_index].at + self._origin(coordinate_space))

    def get_arrive_tangent_at_spline_point(self, point_index, coordinate_space):
        return Vector(*self._tangents(point_index)[0])

    def get_leave_tangent_at_spline_point(self, point_index, coordinate_space):
        return Vector(*self._tangents(point_index)[1])

    def get_scale_at_spline_point(self, point_index):
        return Vector(*self._points[point_index].scale)

    def k2_synchronize_and_broadcast_data_change(self):
        """Only this builds the water. It overwrites the points' scale, and flattens a lake to its actor."""
        for index, point in enumerate(self._points):
            point.scale = np.array([point.width, point.depth, 1.0])
            point.tangents = self._tangents(index)
            if self._body._flat:
                point.at[2] = 0.0
        self._body._built = copy.deepcopy(self._points)
        self.modify()


class WaterBodyComponent(Object):
    _defaults = {"affects_landscape": True, "curve_settings": WaterCurveSettings(), "water_zone_override": None,
                 "water_material": None, "water_static_mesh_material": None, "water_hlod_material": None,
                 "water_info_material": None, "underwater_post_process_material": None}

    def __init__(self, spline):
        super().__init__()
        self._spline = spline

    def _set(self, key, name, value):
        if key in range(len(self._spline._points)):  # Any other key is ignored in silence.
            setattr(self._spline._points[int(key)], name, _single(value))
        self.modify()

    def set_water_zone_override(self, water_zone_override):
        self.set_editor_property("water_zone_override", _require(water_zone_override, WaterZone))

    def set_water_velocity_at_spline_input_key(self, key, velocity):
        self._set(key, "velocity", velocity)

    def get_water_velocity_at_spline_input_key(self, key):
        return self._spline._points[int(key)].velocity


class WaterBodyRiverComponent(WaterBodyComponent):
    _defaults = {"lake_transition_material": None, "ocean_transition_material": None}

    def set_river_width_at_spline_input_key(self, key, width):
        self._set(key, "width", width)

    def set_river_depth_at_spline_input_key(self, key, depth):
        self._set(key, "depth", depth)

    def get_river_width_at_spline_input_key(self, key):
        return self._spline._points[int(key)].width

    def get_river_depth_at_spline_input_key(self, key):
        return self._spline._points[int(key)].depth


class WaterBodyOceanComponent(WaterBodyComponent):
    _defaults = {"ocean_extents": Vector2D(51200, 51200), "collision_extents": Vector(50000, 50000, 10000)}


class WaterZone(Actor):
    _defaults = {"zone_extent": Vector2D(51200, 51200), "render_target_resolution": IntPoint(512, 512),
                 "half_precision_texture": True}


class WaterBody(Actor):
    _flat, _component = True, WaterBodyComponent

    def __init__(self):
        super().__init__()
        self._spline = WaterSplineComponent(self)
        self._part = self._component(self._spline)
        self._built = copy.deepcopy(self._spline._points)

    def get_water_body_component(self):
        return self._part

    def get_water_spline(self):
        return self._spline

    def _carves(self):
        values = self._part._values
        return values["affects_landscape"] or values["curve_settings"]._values["use_curve_channel"]

    def _arm(self):
        self._part._values["affects_landscape"] = True
        self._part._values["curve_settings"]._values["use_curve_channel"] = True


_WaterBody = WaterBody  # For this module's own use when the plugin is off.


class WaterBodyRiver(WaterBody):
    _flat, _component = False, WaterBodyRiverComponent


class WaterBodyLake(WaterBody):
    pass


class WaterBodyOcean(WaterBody):
    _component = WaterBodyOceanComponent


def _disable_water_plugin():
    for name in [name for name in globals() if name.startswith("Water")]:
        del globals()[name]


# Assets


class MaterialInterface(Object):
    pass


for _path in ("HLOD/HLODWater", "WaterInfo/DrawWaterInfo", "PostProcessing/M_UnderWater_PostProcess_Volume",
              *(f"WaterSurface/Water_Material_{kind}" for kind in ("River", "Lake", "Ocean")),
              *(f"WaterSurface/LODs/Water_Material_{kind}_LOD" for kind in ("River", "Lake", "Ocean")),
              *(f"WaterSurface/Transitions/Water_Material_River_To_{kind}_Transition" for kind in ("Lake", "Ocean"))):
    _assets[f"/Water/Materials/{_path}"] = MaterialInterface(_path.split("/")[-1])


def load_asset(name):
    return _assets.get(name.split(".")[0])


class BodySetup(Object):
    _defaults = {"collision_trace_flag": CollisionTraceFlag.CTF_USE_DEFAULT}


class StaticMesh(Object):
    """As imported, it has Nanite and a convex hull."""

    _defaults = {"nanite_settings": MeshNaniteSettings()}

    def __init__(self, name, corners):
        super().__init__(name)
        self._values["body_setup"] = BodySetup()
        self._low, self._high = corners.min(axis=0), corners.max(axis=0)


class StaticMeshComponent(Object):
    def __init__(self, actor):
        super().__init__()
        self._actor, self._mesh, self._profile, self._visible = actor, None, "BlockAll", True

    def _bounds(self):
        return self._mesh._low + self._actor._location, self._mesh._high + self._actor._location

    def set_static_mesh(self, new_mesh):
        self._mesh = _require(new_mesh, StaticMesh)
        self.modify()

    def set_collision_profile_name(self, collision_profile_name):
        self._profile = collision_profile_name
        self.modify()

    def get_collision_profile_name(self):
        return Name(self._profile)

    def set_visibility(self, new_visibility):
        self._visible = new_visibility
        self.modify()

    def is_visible(self):
        return self._visible


class StaticMeshActor(Actor):
    def __init__(self):
        super().__init__()
        self._values["static_mesh_component"] = StaticMeshComponent(self)


def _from_gltf(points):
    return 100 * points[:, [0, 2, 1]]


class AssetImportTask(_Reflected):
    _defaults = {"filename": "", "destination_path": "", "automated": False, "replace_existing": False}

    def get_objects(self):
        """The import finishes only here. Each mesh gets its bounds from the file, and its node's translation."""
        file = Path(self._values["filename"])
        if self not in _imports or not self._values["automated"]:
            return []
        data = file.read_bytes()
        model = json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])
        made = {"Materials": [MaterialInterface(material["name"]) for material in model.get("materials", [])],
                "StaticMeshes": []}
        for node in model["nodes"]:
            mesh = model["meshes"][node["mesh"]]
            corners = np.array([model["accessors"][primitive["attributes"]["POSITION"]][end]
                                for primitive in mesh["primitives"] for end in ("min", "max")], float)
            name = mesh["name"] if len(model["meshes"]) > 1 else file.stem
            made["StaticMeshes"].append(StaticMesh(name, _from_gltf(corners + node.get("translation", 0))))
        for folder, assets in made.items():
            for asset in assets:
                _assets[f"{self._values['destination_path']}/{file.stem}/{folder}/{asset._name}"] = asset
                asset.modify()
        return made["Materials"] + made["StaticMeshes"]


class AssetTools:
    def import_asset_tasks(self, import_tasks):
        _imports.extend(import_tasks)


class AssetToolsHelpers:
    @staticmethod
    def get_asset_tools():
        return AssetTools()


# The editor


class EditorAssetSubsystem:
    def does_directory_exist(self, directory_path):
        return bool(self.list_assets(directory_path))

    def list_assets(self, directory_path):
        return [f"{path}.{asset._name}" for path, asset in _assets.items() if path.startswith(directory_path + "/")]


class StaticMeshEditorSubsystem:
    def set_nanite_settings(self, static_mesh, nanite_settings, apply_changes=True):
        static_mesh.set_editor_property("nanite_settings", nanite_settings)


class EditorActorSubsystem:
    def get_all_level_actors(self):
        return list(_actors)

    def spawn_actor_from_class(self, actor_class, location):
        actor = actor_class()
        actor._location = location._array()
        if isinstance(actor, _WaterBody):
            for earlier in _all(_WaterBody):
                earlier._arm()
            if not _all(WaterZone):
                _actors.append(WaterZone())
        _actors.append(actor)
        actor.modify()
        return actor

    def destroy_actor(self, actor_to_destroy):
        _actors.remove(actor_to_destroy)
        actor_to_destroy.modify()
        return True


def get_editor_subsystem(subsystem):
    return subsystem()


class SystemLibrary:
    @staticmethod
    def get_engine_version():
        return _version

    @staticmethod
    def get_component_bounds(component):
        low, high = component._bounds()
        return Vector(*(low + high) / 2), Vector(*(high - low) / 2), float(np.linalg.norm(high - low) / 2)
