"""One argument of a relation as pages write it: telling a known one, and keying a new one."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from html import escape

from ontology.model import Ontology, Relation
from ontology.values import DATE, TEXT, value_key
from reader.text.names import common_key, fold, name_key, plural_of, tidy

_TIME = re.compile(r"(?<=\d{4}-\d\d-\d\d)[T ]\d\d:.*")
# What a field may add to a name, by the mark that shows it.
_NOTES = {"(": re.compile(r"\s*\([^()]*\)?"), ";": re.compile(";.*"), "%": re.compile(r"\s[\d.]+%$")}


@dataclass(frozen=True)
class Argument:
    value_type: str | None
    nouns: str = "any"

    @classmethod
    def both(cls, ontology: Ontology, relation: Relation) -> tuple["Argument", "Argument"]:
        def of(category: str) -> Argument:
            return cls(None, ontology.categories[category].nouns)

        return of(relation.domain), cls(relation.value_type) if relation.value_type else of(relation.range)

    def key(self, text: str) -> str | None:
        if self.value_type:
            return value_key(self.value_type, text if self.value_type == TEXT else _TIME.sub("", text))
        if not re.search(r"\w", text):
            return None
        return common_key(tidy(text)) if self.nouns == "common" else name_key(text)

    def name_in(self, field: str, taught: Collection[str]) -> str:
        """Without the notes that no `taught` name has: "Seoul; note - …". Empty if it is no one name."""
        if self.value_type:
            return field
        marks = [mark for mark in _NOTES if not any(mark in name for name in taught)]
        for mark in marks:
            field = _NOTES[mark].sub("", field).strip()
        is_remark = self.nouns == "proper" and field.islower() and not any(map(str.islower, taught))
        return "" if is_remark or any(mark in field for mark in marks) else field

    def needles(self, known: Collection[str]) -> list[str]:
        """In lower case, what a text that writes one of these must hold."""
        if self.value_type == DATE:
            return sorted({key.lstrip("-")[:4].lstrip("0") for key in known})
        if self.value_type not in (None, TEXT):
            return sorted({key.lstrip("-")[:1] for key in known})
        forms = {form.lower() for name in known for form in (name, f"the {name}", plural_of(name))}
        return sorted(forms | {form.replace("'", "’") for form in forms})

    def is_on(self, page: str, known: Collection[str]) -> bool:
        """Whether a page's source, in lower case, may have one of them."""
        return any(needle in page or escape(needle) in page for needle in self.needles(known))

    def test(self, known: Collection[str]) -> Callable[[str], bool]:
        """A function that tells whether a text writes one of these."""
        if self.value_type == DATE:  # a date agrees with its month
            return lambda text: any(f"{self.key(text)}-".startswith(f"{key}-") for key in known)
        if self.value_type:
            return lambda text: self.key(text) in known
        wanted = {*map(_plainest, known)}
        return lambda text: _plainest(text) in wanted


@lru_cache(maxsize=2**16)
def _plainest(name: str) -> str:
    return fold(common_key(tidy(name)))
