"""All that a run knows about one name."""

from ontology.agreement import STATED
from ontology.errors import InputError
from ontology.fact import Fact
from reader.kb.browse import Beliefs
from reader.kb.database import Row
from reader.kb.evidence import standing_of
from reader.kb.lookup import near_names, offered, readings, substitution
from reader.kb.view import View
from reader.text.names import fold


def entity_card(view: View, typed: str, iteration: int | None = None) -> Row:
    """A name's card, as in Fig. 1 of the macro-reading paper."""
    view.snapshot(iteration)
    typed = " ".join(typed.split())
    found = readings(view, typed, iteration) if typed else []
    if not found and not (typed and (found := readings(view, typed, iteration, in_corpus=True))):
        remedy = offered(view, near_names(view, typed)) or "`macroreader why` says what keeps a fact out."
        raise InputError(f"This run has kept nothing on '{typed}'. {remedy}")
    keys = [*dict.fromkeys(reading.key for reading in found)]
    beliefs = {key: Beliefs(view, iteration, name=key).rows() for key in keys}
    stated = {key: Beliefs(view, iteration, name=key, standings=[STATED]).rows() for key in keys}
    meant = next((own for own in found if beliefs[own.key] or stated[own.key] or own.key == typed), found[0])
    key = meant.key
    categories = [row for row in beliefs[key] if not row["object"]]
    return {
        "name": view.spell(key),
        "key": key,
        "substitutions": substitution(view, typed, meant),
        "aliases": view.aliases_of(key, iteration),
        "senses": view.predicates.senses(row["predicate"] for row in categories),
        "categories": sorted(categories, key=lambda row: -len(view.predicates[row["predicate"]].ancestors)),
        "relations": [row for row in beliefs[key] if row["object"] and row["keys"].subject == key],
        "incoming": [row for row in beliefs[key] if row["keys"].subject != key],
        "stated": stated[key],
        "refused": _refused(view, key, iteration),
        "namesakes": [other for other in keys if other != key and beliefs[other]],
    }


def _refused(view: View, key: str, iteration: int | None) -> list[Row]:
    """The candidates that have it as their subject, the likeliest first."""
    if view.is_past(iteration):
        facts = set(view.refusals(iteration, key))
    else:
        facts = {fact for fact in view.candidates_like(fold(key)) if fact.subject == key}
        sql = "SELECT predicate, subject, object FROM refusals WHERE subject = ?"
        facts.update(map(Fact._make, view.execute(sql, [key])))
    rows = [
        view.spelled(fact) | {column: refusal[column] for column in ("confidence", "reason", "detail")}
        for fact in sorted(facts)
        if not standing_of(view, fact, iteration)["standing"] and (refusal := view.refusal(fact, iteration))
    ]
    return sorted(rows, key=lambda row: -row["confidence"])
