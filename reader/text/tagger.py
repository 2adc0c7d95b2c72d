"""The tagger interface, and the way to a tagger by its name."""

from functools import cache
from typing import Protocol

from ontology.errors import InputError
from reader.text.network import WindowTagger
from reader.text.spacy_tagger import SpacyTagger
from reader.text.tags import Tags
from reader.text.tokens import Tokens


class Tagger(Protocol):
    def tag(self, tokens: Tokens) -> Tags:
        """A Penn tag for each token."""
        ...


@cache
def builtin_tagger() -> WindowTagger:
    return WindowTagger.load()


@cache
def load_tagger(name: str = "builtin") -> Tagger:
    """The tagger called "builtin" or "spacy:MODEL", loaded once in a process."""
    if name == "builtin":
        return builtin_tagger()
    kind, _, model = name.partition(":")
    if kind == "spacy" and model:
        return SpacyTagger(model)
    raise InputError(f"There is no tagger {name!r}. Use builtin, or spacy:MODEL as in spacy:en_core_web_sm.")
