"""All that a run knows about one name, or about one pattern."""

import json

from ontology.agreement import STATED
from ontology.errors import InputError
from ontology.fact import Fact
from reader.kb.browse import Beliefs
from reader.kb.database import NOW, Row
from reader.kb.quotations import forms_of_fact
from reader.kb.view import VERDICT_WORDS, View

_MOST_CITED = 30


def entity_card(view: View, typed: str, iteration: int | None = None) -> Row:
    """A name's card, as in Fig. 1 of the macro-reading paper."""
    view.snapshot(iteration)
    keys = view.find_keys(typed)
    if not keys:
        remedy = view.near_name(typed) or "`macroreader why` says what keeps a fact out."
        raise InputError(f"This run has no belief or candidate about '{typed}'. {remedy}")
    beliefs = {key: Beliefs(view, iteration, name=key).rows() for key in keys}
    stated = {key: Beliefs(view, iteration, name=key, standings=[STATED]).rows() for key in keys}
    key = next((key for key in keys if beliefs[key] or stated[key] or key == typed), keys[0])
    refused = view.execute(
        """SELECT predicate, subject, object, confidence, reason, detail FROM refusals
        WHERE subject = ? AND ? IS NULL ORDER BY confidence DESC, predicate, object""",
        [key, iteration],
    )
    categories = [row for row in beliefs[key] if not row["object"]]
    return {
        "name": view.spell(key),
        "key": key,
        "aliases": view.aliases_of(key),
        "senses": view.predicates.senses(row["predicate"] for row in categories),
        "categories": sorted(categories, key=lambda row: -len(view.predicates[row["predicate"]].ancestors)),
        "relations": [row for row in beliefs[key] if row["object"] and row["keys"].subject == key],
        "incoming": [row for row in beliefs[key] if row["keys"].subject != key],
        "stated": stated[key],
        "refused": [
            view.spelled(Fact(*fact)) | {"confidence": confidence, "reason": reason, "detail": detail}
            for *fact, confidence, reason, detail in refused
            if not view.belief(Fact(*fact)) and not view.held(Fact(*fact), STATED)
        ],
        "namesakes": [other for other in keys if other != key and beliefs[other]],
    }


def pattern_card(view: View, predicate: str, text: str) -> Row:
    """When a pattern was in use, what taught it, and the least sure of the facts that cite it."""
    spells = view.rows(
        "SELECT * FROM patterns WHERE predicate = ? AND pattern = ? ORDER BY id", [predicate, text]
    )
    cited = view.rows(
        f"""SELECT e.fact, coalesce(b.confidence, s.confidence) AS confidence,
        quotation, url, title, max(weight)
        FROM evidence e CROSS JOIN facts f ON f.id = e.fact
        LEFT JOIN beliefs b ON b.iteration = {NOW} AND b.fact = e.fact
        LEFT JOIN stated s ON s.iteration = {NOW} AND s.fact = e.fact
        LEFT JOIN passages p ON p.id = passage
        WHERE pattern = ? AND until IS NULL AND predicate = ? AND coalesce(b.fact, s.fact)
        GROUP BY e.fact ORDER BY 2, e.fact""",
        [text, predicate],
    )
    if not spells and not cited:
        raise InputError(f"{predicate} has no pattern or rule '{text}'.")
    supporters = json.loads(spells[-1]["supporters"]) if spells else []
    return {
        "predicate": predicate,
        "pattern": text,
        "verdict": VERDICT_WORDS[
            view.pattern_verdicts().get((predicate, spells[-1]["feature"] if spells else text))
        ],
        "spells": spells,
        "supporters": [view.spelled(view.fact(supporter)) for supporter in supporters],
        "count": len(cited),
        "cited": [
            row | view.spelled(fact := view.fact(row["fact"])) | {"forms": forms_of_fact(view, fact)}
            for row in cited[:_MOST_CITED]
        ],
    }
