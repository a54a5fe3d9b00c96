"""The games that a server knows: the built-in packs and an operator's own."""

from functools import cache
from pathlib import Path

from rollwright import limits
from rollwright.errors import Code
from rollwright.rules.errors import PackError
from rollwright.rules.loader import absent_system, load_system
from rollwright.rules.system import GameSystem
from rollwright.text import Names, folded

Catalog = Names[GameSystem]
BUILT_IN_PACKS = Path(__file__).with_name("packs")


def load_catalog(own_packs: Path | None = None) -> Catalog:
    """An operator's pack replaces the built-in one of the same id. Raises PackError."""
    own = {} if own_packs is None else load_folder(own_packs)
    return catalog_of(load_folder(BUILT_IN_PACKS) | own)


@cache
def built_in_files() -> dict[str, Path]:
    """By id. A file's name is its place in the list of games, a hyphen, and its id."""
    return {path.stem.partition("-")[2]: path for path in sorted(BUILT_IN_PACKS.glob("[!.]*.toml"))}


def catalog_of(systems: dict[str, GameSystem]) -> Catalog:
    entries = ((system.id, system.name, system) for system in systems.values())
    return Names("game system", entries, Code.UNKNOWN_SYSTEM)


def system_or_stand_in(catalog: Catalog, system_id: str) -> GameSystem:
    """For what was stored: a game that the server has lost must lock nobody out."""
    return catalog.get(system_id) or absent_system(system_id)


def load_file(path: Path) -> GameSystem:
    try:
        with path.open("rb") as file:
            return load_system(file.read(limits.PACK_BYTES + 1))
    except OSError as error:
        raise PackError(f"{path}: {error.strerror}.") from None
    except PackError as error:
        raise PackError(*(f"{path}: {problem}" for problem in error.errors)) from None


def load_folder(folder: Path) -> dict[str, GameSystem]:
    try:
        # Editors and archivers leave hidden copies beside a file.
        files = sorted(
            path
            for path in folder.iterdir()
            if path.suffix.lower() == ".toml" and not path.name.startswith(".")
        )
    except OSError as error:
        raise PackError(f"{folder}: {error.strerror}.") from None
    if not files:
        raise PackError(f"{folder}: The folder holds no .toml file.")
    systems: dict[str, GameSystem] = {}
    sources: dict[str, Path] = {}
    for path in files:
        system = load_file(path)
        if (first := sources.setdefault(folded(system.id), path)) != path:
            raise PackError(f"{path}: id: {first.name} already has the id {system.id}.")
        systems[system.id] = system
    return systems
