"""The example recipes, which are installed with the package."""

from pathlib import Path

from ._native import InputError


def example(name: str) -> Path:
    """The file of an example recipe, such as "valley"."""
    recipes = {file.stem: file for file in Path(__file__).with_name("examples").glob("*.toml")}
    if name not in recipes:
        raise InputError(f"there is no example {name!r}. Choose from {', '.join(sorted(recipes))}.")
    return recipes[name]
