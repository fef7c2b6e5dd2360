import pytest

from baked import EXAMPLES, Bake


@pytest.fixture(scope="session")
def corners(tmp_path_factory):
    return Bake(EXAMPLES / "corners.toml", tmp_path_factory.mktemp("corners"))


@pytest.fixture(scope="session")
def exported(corners, tmp_path_factory):
    """The folder of the corners' default export for an engine."""
    folder = tmp_path_factory.mktemp("exports")

    def export(engine):
        if not (folder / engine).exists():
            corners.export(engine, folder / engine)
        return folder / engine

    return export
