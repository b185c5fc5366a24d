"""What an installation gets: every file, every library that is imported, and a pin for each."""

import ast
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
# These come with NiceGUI, Numba, Pydantic or Dask, which choose their versions.
BROUGHT_ALONG = {
    "anyio",
    "fastapi",
    "starlette",
    "uvicorn",
    "python-socketio",
    "llvmlite",
    "pydantic-core",
    "distributed",
}


def by_name(lines):
    return {canonicalize_name(requirement.name): requirement for requirement in map(Requirement, lines)}


def imported_modules():
    for file in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    files = [file for file in SOURCE.rglob("*.*") if file.is_file() and "__pycache__" not in file.parts]
    assert packed == {file.relative_to(SOURCE).as_posix() for file in files if not file.name.startswith(".")}
    assert {".js", ".css", ".html", ".toml", ".json", ".csv", ".gz"} < {Path(name).suffix for name in packed}


def test_the_dependencies_are_the_libraries_that_the_source_imports():
    modules = {name.partition(".")[0] for name in imported_modules()} - sys.stdlib_module_names - {"glassnet"}
    homes = packages_distributions()
    imported = {canonicalize_name(homes[module][0]) for module in modules}
    assert imported - BROUGHT_ALONG == set(by_name(PROJECT["dependencies"] + EXTRAS["onnx"]))


def test_every_requirement_has_a_pin_that_meets_it():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = by_name(line for line in lines if not line.startswith("#"))
    wanted = by_name(PROJECT["dependencies"] + [line for extra in EXTRAS.values() for line in extra])
    for name in wanted.keys() - {"glassnet"}:
        (pin,) = pins[name].specifier
        assert pin.version in wanted[name].specifier, name
