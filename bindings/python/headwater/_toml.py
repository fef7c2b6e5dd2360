"""A recipe's values as plain data and as TOML, which the standard library reads but does not write."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ._native import InputError

Table = dict[str, Any]


def plain(value: object, place: str = "") -> Any:
    """A copy made of dicts, lists, text and numbers. Keys become lower case, as a recipe ignores their case."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        return Path(value).as_posix()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, Mapping):
        return {str(key).lower(): plain(item, f"{place}.{key}".lstrip(".")) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return [plain(item, f"{place}[{index}]") for index, item in enumerate(value)]
    raise InputError(f"{place}: a recipe cannot hold a {type(value).__name__}. Give numbers, text, lists or dicts.")


def merged(table: Table, changes: Table) -> Table:
    """Tables merge key by key, None removes a key, and any other value replaces the old one."""
    result = dict(table)
    for key, change in changes.items():
        if change is None:
            result.pop(key, None)
        elif isinstance(change, dict):
            old = result.get(key)
            result[key] = merged(old if isinstance(old, dict) else {}, change)
        else:
            result[key] = change
    return result


def dumps(table: Table, heading: str = "") -> str:
    values = sections = ""
    for key, value in table.items():
        name = heading + _key(key)
        if isinstance(value, dict):
            sections += f"\n[{name}]\n{dumps(value, name + '.')}"
        elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            sections += "".join(f"\n[[{name}]]\n{dumps(item, name + '.')}" for item in value)
        elif value is not None:
            values += f"{_key(key)} = {_literal(value, name)}\n"
    return values + sections


def _key(key: str) -> str:
    return key if re.fullmatch(r"[a-z0-9_]+", key) else _literal(key, key)


def _literal(value: object, place: str) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_literal(item, place) for item in value)}]"
    if isinstance(value, dict) or value is None:
        raise InputError(f"{place}: the list holds {value!r:.60}. Give a list of dicts alone, or one with none.")
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise InputError(f"{place}: {value} is too large. A whole number must be under 2**63.")
    return repr(value)
