"""Horn clauses, written as in the paper: `playsSport(?x,baseball) :- playsFor(?x,yankees)`."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ontology.errors import InputError

_BARE = r"""(?!\?)(?:(?!:-)[^\s(),"\x00-\x1f\x7f-\x9f])+"""
_NAME = rf'(?:"(?:[^"\\]|\\.)+"|{_BARE})'
_TERM = rf"(?:\?\w+|{_NAME})"
_ATOM = re.compile(rf"\s*({_NAME})\s*\(\s*({_TERM})\s*(?:,\s*({_TERM})\s*)?\)\s*")
_EXAMPLE = 'playsSport(?x,baseball) :- playsFor(?x,"New York Yankees")'


class Variable(NamedTuple):
    name: str


Term = Variable | str


class Atom(NamedTuple):
    predicate: str
    terms: tuple[Term, ...]
    """One for a category, two for a relation."""

    @property
    def variables(self) -> list[Variable]:
        return [term for term in self.terms if isinstance(term, Variable)]

    def __str__(self) -> str:
        return f"{_write_term(self.predicate)}({','.join(map(_write_term, self.terms))})"


class Clause(NamedTuple):
    head: Atom
    body: tuple[Atom, ...]

    def __str__(self) -> str:
        return f"{self.head} :- {', '.join(map(str, self.body)) or 'true'}"


@dataclass(frozen=True, slots=True)
class Rule:
    """A clause, and the probability that its head holds where its body does."""

    clause: Clause
    score: float


@dataclass(frozen=True, slots=True)
class MinedRule(Rule):
    """A rule with AMIE's measures. Its score is the smoothed confidence."""

    support: int
    body_size: int
    pca_body_size: int
    head_size: int

    @property
    def confidence(self) -> float:
        return self.support / self.body_size

    @property
    def pca_confidence(self) -> float:
        return self.support / self.pca_body_size

    @property
    def head_coverage(self) -> float:
        return self.support / self.head_size


def parse_clause(text: str) -> Clause:
    atoms: list[Atom] = []
    rest, separator = text.strip().removesuffix("."), ""
    while rest or len(atoms) < 2:
        match = _ATOM.match(rest, len(separator)) if rest.startswith(separator) else None
        if not match:
            where = f"at '{rest[:40]}'" if rest else "at its end"
            raise InputError(f"Cannot read the rule {where}. Write rules like this: {_EXAMPLE}")
        predicate, *terms = (_read_term(name) for name in match.groups() if name)
        atoms.append(Atom(str(predicate), tuple(terms)))
        rest, separator = rest[match.end() :], ":-" if len(atoms) == 1 else ","
    head, *body = atoms
    if not head.variables:
        raise InputError(f"The head {head} has no variable. Variables start with '?', as in: {_EXAMPLE}")
    for variable in head.variables:
        if not any(variable in atom.terms for atom in body):
            raise InputError(f"?{variable.name} is in the head {head} but not in the body. Use it in both.")
    return Clause(head, tuple(body))


@lru_cache(maxsize=1 << 16)
def _write_term(term: Term) -> str:
    if isinstance(term, Variable):
        return f"?{term.name}"
    return term if re.fullmatch(_BARE, term) else json.dumps(term, ensure_ascii=False)


def _read_term(text: str) -> Term:
    if text.startswith("?"):
        return Variable(text[1:])
    try:
        return json.loads(text) if text.startswith('"') else text
    except json.JSONDecodeError:
        raise InputError(f"Cannot read the name {text}. Inside quotes, write a backslash twice.") from None
