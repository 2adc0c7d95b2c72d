"""The sources, their measures and the notation of patterns, in plain words."""

from collections.abc import Sequence

PERCENT = 100
SOURCES = {
    "cbl": ("text patterns", "The words around a name, or the sentence that joins two names."),
    "seal": ("lists and tables", "It stands where members do: in a list, a column or a labelled field."),
    "syphon": ("class labels", "The text says what it is: “cities such as Lyon”, “Lyon is a city”."),
    "spelling": ("shared letters", "It begins or ends like the members, or the two names share a word."),
    "usage": ("word usage", "Its words, and its pages, are like the members' by the corpus's word vectors."),
    "topic": (
        "shared pages",
        "The two names keep turning up on the same pages. This only seconds a statement.",
    ),
    "rules": ("rules", "It follows from other beliefs, by a rule that most beliefs bear out."),
    "ontology": (
        "the ontology",
        "It follows from another fact, as a parent, an inverse or an argument's type.",
    ),
    "seed": ("a seed", "The ontology lists it, or something that it follows from."),
    "user": ("your verdict", "You accepted it, or something that it follows from."),
}
NOTATION = {
    "mayor of _": "The blank is the name.",
    "_1 is capital of _2": "_1 is the subject and _2 the object. Articles and asides are left out.",
    '<li><a>_</a> under "Ports" in URL': "Each item's link in the list below that heading, on that page.",
    '<td>_ for "Town" on any page': "A cell whose column or row is headed so, wherever it is.",
    '<td>_1 for "City" … <td>_2 for "State"': "Two cells of one row.",
    "…, _, … in URL": "One of a run of names in a sentence.",
    '_2 at ul.facts > li for "Date", with _1 at h1, on SITE': (
        "On each page of that site: the item so labelled, and the heading."
    ),
    "_ is a city": "Any way in which the text gives a name that label.",
    "p(?x,?z) :- q(?x,?y), r(?y,?z)": "A rule: the left side holds wherever all of the right side does.",
}
_MEASURES = {
    "likeness": "how well its {} match those of the beliefs",
    "like the seeds": "how well its {} match those of the seeds",
    "precision": "how often its best {} go with known facts",
    "statement": "how surely its best passage says it",
    "restatements": "other documents say it in other words",
    "template": "the site's template keeps the relation's known pairs in this place",
    "walk": "how closely lists tie it to the members",
    "strength": "how often the text calls it {labels}",
    "class picking": "the text calls it {labels} rather than something else",
    "score": "the source's own score",
}


def source_name(source: str) -> str:
    return f"{SOURCES[source][0]} ({source})" if source in SOURCES else source


def measure_meaning(term: str) -> str:
    """Of a source's term, such as "cbl: contexts, likeness"."""
    kind, _, measure = term.partition(": ")[2].rpartition(", ")
    return _MEASURES.get(measure, "").replace("{}", kind)


def quoted(labels: Sequence[str]) -> str:
    return " or ".join(f"“{label}”" for label in labels)
