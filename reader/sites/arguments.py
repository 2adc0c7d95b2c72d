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


@dataclass(frozen=True)
class Argument:
    value_type: str | None
    is_common: bool = False

    @classmethod
    def both(cls, ontology: Ontology, relation: Relation) -> tuple["Argument", "Argument"]:
        def of(category: str) -> Argument:
            return cls(None, ontology.categories[category].nouns == "common")

        return of(relation.domain), cls(relation.value_type) if relation.value_type else of(relation.range)

    def key(self, text: str) -> str | None:
        if self.value_type:
            return value_key(self.value_type, text if self.value_type == TEXT else _TIME.sub("", text))
        return (
            (common_key(tidy(text)) if self.is_common else name_key(text)) if re.search(r"\w", text) else None
        )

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
        if self.value_type == DATE:  # a date agrees with its month
            return lambda text: any(f"{self.key(text)}-".startswith(f"{key}-") for key in known)
        if self.value_type:
            return lambda text: self.key(text) in known
        wanted = {*map(_plainest, known)}
        return lambda text: _plainest(text) in wanted


@lru_cache(maxsize=2**16)
def _plainest(name: str) -> str:
    return fold(common_key(tidy(name)))
