"""How a candidate's confidence came about in the last iteration."""

import json
import math
from collections import defaultdict

from ontology.fact import Fact
from reader.kb.database import Row
from reader.kb.glossary import measure_meaning, quoted
from reader.kb.view import View
from reader.text.names import fold

NO_WORKINGS: Row = {"scores": {}, "terms": [], "log_odds": None, "bar": None, "sum": None}
_ROUNDING = 0.001
_THE_FACT = "(predicate, subject, object) = (?, ?, ?)"


def workings(view: View, fact: Fact, confidence: float | None) -> Row:
    """Each source's score, the terms, their sum and the bar to reach. `confidence` is the belief's."""
    found = view.rows(f"SELECT bar, amounts FROM sums WHERE {_THE_FACT}", fact)
    kept = found[0] if found else view.candidates_like(fold(fact.subject)).get(fact)
    if not (kept and kept["amounts"]):
        scores = view.execute(f"SELECT source, score FROM scores WHERE {_THE_FACT} ORDER BY 2 DESC", fact)
        return NO_WORKINGS | {"scores": dict(scores)}
    bar, labels = kept["bar"], quoted(view.predicates[fact.predicate].labels)
    terms = [
        {
            "term": name,
            "value": round(amount / weight, 3),
            "weight": weight,
            "adds": amount,
            # A term that is a share is the logarithm of that.
            "meaning": (meaning or measure_meaning(name))
            .replace("{labels}", labels)
            .replace("{share}", f"{math.exp(min(amount / weight, 0)):.0%}"),
        }
        for (name, weight, meaning), amount in zip(
            view.get_meta("terms"), json.loads(kept["amounts"]), strict=True
        )
        if amount
    ]
    by_source: dict[str, float] = defaultdict(float)
    for term in terms:
        by_source[term["term"].rpartition(": ")[0]] += term["adds"]
    ranked = sorted(filter(None, by_source), key=lambda source: -by_source[source])
    total = sum(by_source.values())
    return {
        "scores": {source: _probability(by_source[source]) for source in ranked},
        "terms": terms,
        "log_odds": round(total, 3),
        "bar": bar,
        "sum": f"The terms add up to log-odds of {total:.3f}, a confidence of {_probability(total):.3f}. "
        f"The bar is {bar}.{_difference(_probability(total), confidence)}",
    }


def _difference(own: float, reported: float | None) -> str:
    if reported is None or math.isclose(own, reported, abs_tol=_ROUNDING):
        return ""
    if own < reported:
        return " It is reported as sure as the belief that it follows from."
    return " It is reported as no surer than the beliefs that it rests on."


def _probability(log_odds: float) -> float:
    return round((1 + math.tanh(log_odds / 2)) / 2, 4)
