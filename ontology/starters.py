"""The starter ontologies that come with the package."""

from importlib.resources import files

from ontology.errors import InputError
from ontology.mistakes import did_you_mean


def starters() -> dict[str, str]:
    """Each starter's text by its name. The first line is a comment that says what it covers."""
    paths = sorted(files("seeds").iterdir(), key=lambda path: path.name)
    return {
        path.name.removesuffix(".yaml"): path.read_text(encoding="utf-8")
        for path in paths
        if path.name.endswith(".yaml")
    }


def starter(name: str) -> str:
    known = starters()
    if name.lower() not in known:
        remedy = did_you_mean(name, known, f"The starters are: {', '.join(known)}.")
        raise InputError(f"There is no starter '{name}'. {remedy}")
    return known[name.lower()]
