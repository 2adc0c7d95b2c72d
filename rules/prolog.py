"""Rules as a Prolog program."""

import re
from collections import Counter
from collections.abc import Sequence

from rules.clauses import Atom, Rule, Term, Variable


def to_prolog(rules: Sequence[Rule]) -> str:
    """Heads are tabled, so that recursive rules end. The facts may be in any other file."""
    heads = {_indicator(rule.clause.head) for rule in rules}
    predicates = heads | {_indicator(atom) for rule in rules for atom in rule.clause.body}
    lines = [f":- table {head}." for head in sorted(heads)]
    lines += [f":- multifile({name}).\n:- discontiguous({name})." for name in sorted(predicates)]
    for rule in rules:
        atoms = (rule.clause.head, *rule.clause.body)
        uses = Counter(term for atom in atoms for term in atom.terms)
        head, *body = (
            f"{_name(name)}({', '.join(_term(term, uses) for term in terms)})" for name, terms in atoms
        )
        lines.append(f"{head} :- {', '.join(body)}.  % {rule.score:.3f}")
    return "".join(f"{line}\n" for line in lines)


def _indicator(atom: Atom) -> str:
    return f"({_name(atom.predicate)})/{len(atom.terms)}"  # in brackets, as a name may be an operator


def _term(term: Term, uses: Counter[Term]) -> str:
    if isinstance(term, Variable):
        return term.name.upper() if uses[term] > 1 else "_"
    return _name(term)


def _name(name: str) -> str:
    if re.fullmatch(r"[a-z]\w*", name, re.ASCII):
        return name
    # ASCII only, so that the file reads the same in every locale.
    return "'" + re.sub(r"[^ -~]|['\\]", lambda match: _escape(match[0]), name) + "'"


def _escape(character: str) -> str:
    return f"\\{character}" if character in "'\\" else f"\\x{ord(character):x}\\"
