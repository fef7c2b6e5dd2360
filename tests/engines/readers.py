"""Reads the engines' formats from their specifications, with nothing of Headwater's."""

import json
import re
import struct
import zlib
from xml.etree import ElementTree

import numpy as np
import png


def read_png(file):
    columns, rows, lines, info = png.Reader(bytes=file.read_bytes()).read()
    pixels = np.array([np.asarray(line) for line in lines], int).reshape(rows, columns, info["planes"])
    return pixels[:, :, 0] if info["planes"] == 1 else pixels


def read_raw(file):
    samples = np.fromfile(file, "<u2").astype(int)
    return samples.reshape(round(len(samples) ** 0.5), -1)


def read_exr(file):
    """The channels of a ZIP-compressed scan-line file of floats, by name."""
    data, at, header = file.read_bytes(), 8, {}
    while data[at]:
        name, kind, _ = data[at:].split(b"\0", 2)
        at += len(name) + len(kind) + 6
        size = int.from_bytes(data[at - 4:at], "little")
        header[name.decode()] = data[at:at + size]
        at += size
    channels = re.findall(rb"(\w+)\0(.{4}).{12}", header["channels"], re.S)
    assert header["compression"] == b"\3" and all(kind == b"\2\0\0\0" for _, kind in channels)
    columns, rows = np.array(struct.unpack("<4i", header["dataWindow"])[2:]) + 1
    blocks = []
    for offset in struct.unpack_from(f"<{(rows + 15) // 16}Q", data, at + 1):
        top, size = struct.unpack_from("<ii", data, offset)
        block = np.frombuffer(data, "u1", size, offset + 8)
        if size < min(16, rows - top) * columns * 4 * len(channels):
            steps = np.frombuffer(zlib.decompress(block), "u1").astype(int) - 128
            block = (np.cumsum(steps) + 128).astype("u1").reshape(2, -1).T.ravel()
        blocks.append(block)
    lines = np.concatenate(blocks).view("<f4").reshape(rows, len(channels), columns)
    return {name.decode(): lines[:, i].astype(float) for i, (name, _) in enumerate(channels)}


def read_ter(file):
    """Heights and material indices with the south row first, and the materials' names."""
    data = file.read_bytes()
    version, side = struct.unpack_from("<BI", data)
    assert version == 9
    at, names = 9 + 3 * side * side, []
    for _ in range(int.from_bytes(data[at - 4:at], "little")):
        names.append(data[at + 1:at + 1 + data[at]].decode())
        at += 1 + data[at]
    assert at == len(data)
    return (np.frombuffer(data, "<u2", side * side, 5).reshape(side, side).astype(int),
            np.frombuffer(data, "u1", side * side, 5 + 2 * side * side).reshape(side, side), names)


def read_glb(file):
    """For each node, its primitives' attributes joined, with the translation added to POSITION, and `triangles`."""
    data = file.read_bytes()
    size = int.from_bytes(data[12:16], "little")
    model, binary = json.loads(data[20:20 + size]), data[28 + size:]

    def values(index):
        accessor = model["accessors"][index]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        kind = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        start = model["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        return np.frombuffer(binary, kind, accessor["count"] * width, start).reshape(-1, width).astype(float)

    nodes = {}
    for node in model["nodes"]:
        parts = model["meshes"][node["mesh"]]["primitives"]
        mesh = {key: np.vstack([values(part["attributes"][key]) for part in parts]) for key in parts[0]["attributes"]}
        mesh["POSITION"] += node.get("translation", 0)
        mesh["triangles"] = values(parts[0]["indices"]).astype(int).reshape(-1, 3)
        nodes[node["name"]] = mesh
    return nodes


def read_collada_positions(file):
    root = ElementTree.parse(file).getroot()
    assert root.find("{*}asset/{*}up_axis").text == "Z_UP" and root.find("{*}asset/{*}unit").get("meter") == "1"
    arrays = {"#" + source.get("id"): source[0].text for source in root.iterfind(".//{*}source")}
    names = [entry.get("source") for entry in root.iterfind(".//{*}vertices/{*}input")]
    return np.array(" ".join(arrays[name] for name in names).split(), float).reshape(-1, 3)


def scene_arrays(text, key):
    """The numbers of each packed array that a Godot scene gives for a key."""
    found = re.findall(re.escape(key) + r"\"?(?::| =) Packed\w+\(([^)]*)\)", text)
    return [np.array(numbers.split(","), float) for numbers in found]


def package_points(blob):
    """The points of a GeoPackage point or line with z, or of a flat polygon's outline."""
    at = 8 + (0, 32, 48, 48, 64)[blob[3] >> 1 & 7] + 5
    kind = int.from_bytes(blob[at - 4:at], "little")
    if kind == 1001:
        return np.frombuffer(blob, "<f8", 3, at).reshape(1, 3)
    at, width = {1002: (at, 3), 3: (at + 4, 2)}[kind]
    return np.frombuffer(blob, "<f8", width * int.from_bytes(blob[at:at + 4], "little"), at + 4).reshape(-1, width)
