"""The extension's stub against the extension, which mypy cannot see into."""

import ast
import re
from pathlib import Path

import headwater as hw
from headwater import _native

STUB = ast.parse(Path(hw.__file__).with_name("_native.pyi").read_text()).body

# What pybind11 calls the stub's narrower types.
LOOSER = {
    r"\b(Job|Heightmap|Window|Options)\b( \| None)?": "object",
    r"(\w+) \| None": r"Optional[\1]",
    "_Path": "os.PathLike",
    "_Fields": "dict",
    "_Row": "tuple",
    "_Points": "numpy.ndarray[numpy.float64]",
    r"list\[Any\]": "list",
}


def test_the_stub_has_the_extensions_names():
    named = {node.name for node in STUB if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    named |= {node.target.id for node in STUB if isinstance(node, ast.AnnAssign)}
    assert named == {name for name in dir(_native) if not name.startswith("_")}


def test_the_stub_has_the_extensions_signatures():
    for function in (node for node in STUB if isinstance(node, ast.FunctionDef)):
        stubbed = f"{function.name}({ast.unparse(function.args)}) -> {ast.unparse(function.returns)}"
        for narrow, loose in LOOSER.items():
            stubbed = re.sub(narrow, loose, stubbed)
        reported = getattr(_native, function.name).__doc__.strip()
        assert stubbed == reported.replace("headwater._native.", "").replace("List[", "list[")


def test_the_package_is_marked_as_typed_and_exports_what_it_lists():
    assert Path(hw.__file__).with_name("py.typed").exists()
    assert set(hw.__all__) - {"__version__"} == {name for name in dir(hw) if name[0] != "_"} - {"cluster"}
