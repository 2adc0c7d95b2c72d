"""A small run, written record by record, in which each kind of dependence occurs once."""

import polars as pl
import pytest

from ontology.facts import BELIEFS, Fact
from ontology.yaml_format import from_yaml
from reader.kb.record import (
    ALIASES,
    CANDIDATES,
    NAMES,
    QUOTED_EVIDENCE,
    REFUSALS,
    SCORES,
    SOURCE_PATTERNS,
    IterationRecord,
    Workings,
)
from reader.kb.store import Store
from reader.kb.view import View

ONTOLOGY = """
categories:
  place: {}
  city: {parents: [place], overlaps: [island], seeds: [Paris, Osaka], negatives: [Europe], nouns: proper}
  island: {parents: [place], seeds: [Crete]}
  country: {parents: [place], seeds: [France, Japan]}
  pet: {seeds: [dogs], nouns: common}
relations:
  city_in: {domain: city, range: country, seeds: [[Osaka, Japan]]}
  capital_of:
    {domain: city, range: country, parents: [city_in], functional: true, inverse: has_capital,
     seeds: [[Paris, France]]}
  has_capital: {domain: country, range: city}
  borders: {domain: country, range: country, symmetric: true}
"""
RULE = "borders(?x,?y) :- city_in(?z,?x), near(?z,?y)"
ODD_NAMES = ['=1+1 "Quay"', "A/B <b>town</b>", "Ёлки 東京", "O'Hara_2 (St.)", "50% \\ #1."]
SCRIPT = "<script>document.title='run'</script>\x1b[2J"

SEEDS = [
    *(Fact("city", name) for name in ("Paris", "Osaka")),
    *(Fact("country", name) for name in ("France", "Japan")),
    Fact("island", "Crete"),
    Fact("pet", "dog"),
    Fact("city_in", "Osaka", "Japan"),
    Fact("capital_of", "Paris", "France"),
]


def seen(source, pattern, *premises):
    return source, pattern, premises


USUAL = [seen("cbl", "mayor of _"), seen("seal", "<li>_</li>")]
LEARNED = {
    1: {
        Fact("city", "Lima"): USUAL,
        Fact("city", "São Paulo"): USUAL,
        Fact("city", "Mordor"): USUAL,
        Fact("city", "Atlantis"): USUAL,
        Fact("city", "Singapore"): USUAL,
        Fact("island", "Singapore"): USUAL,
        Fact("city", "Monaco"): USUAL,
        Fact("country", "Monaco"): USUAL,
        Fact("country", "Peru"): USUAL,
        Fact("country", "Chile"): USUAL,
        Fact("country", "Turkey"): USUAL,
        Fact("pet", "turkey"): USUAL,
        Fact("pet", "guinea pig"): USUAL,
        **{Fact("city", name): USUAL for name in ODD_NAMES},
    },
    2: {
        Fact("capital_of", "Lima", "Peru"): [seen("cbl", "_1, capital of _2"), seen("seal", "<td>_1<td>_2")],
        Fact("city", "Gondor"): [seen("cbl", "gates of _"), seen("seal", "<li>_</li>")],
        Fact("city", "Troy"): [seen("cbl", "gates of _"), *USUAL],
        Fact("city", "Babylon"): [seen("cbl", "gates of _"), USUAL[1], seen("syphon", "cities such as _")],
        Fact("borders", "Peru", "Chile"): [
            seen("cbl", "_1 borders _2"),
            seen("rules", RULE, Fact("city_in", "Lima", "Peru")),
        ],
    },
}
RETRACTED = Fact("city", "Atlantis")
PATTERNS = {
    1: [
        ("city", "mayor of _", "cbl", SEEDS[:2]),
        ("city", "<li>_</li>", "seal", SEEDS[:2]),
        ("city", "cities such as _", "syphon", []),
    ],
    2: [
        ("city", "gates of _", "cbl", [Fact("city", "Mordor")]),
        ("borders", RULE, "rules", [Fact("borders", "Peru", "Chile")]),
    ],
}


def table(rows, schema):
    return pl.DataFrame(rows, schema=schema, orient="row")


def identified(rows, schema):
    """Each pattern's identity differs from its text."""
    given = {name: kind for name, kind in schema.items() if name != "feature"}
    return table(rows, given).with_columns(feature="#" + pl.col("pattern")).select(*schema)


def entailed(ontology, fact):
    found = [fact]
    for predicate, subject, value in found:
        relation = ontology.relations.get(predicate)
        more = [Fact(parent, subject, value) for parent in sorted(ontology.ancestors(predicate))]
        if relation and (reverse := relation.inverse or (relation.symmetric and predicate)):
            more.append(Fact(reverse, value, subject))
        found += [other for other in more if other not in found]
    return found[1:]


def make_record(number):
    ontology = from_yaml(ONTOLOGY)
    beliefs = {each: (1.0, 0, ["seed"]) for fact in SEEDS for each in (fact, *entailed(ontology, fact))}
    evidence, scores = [], []
    for promoted in range(1, min(number, 2) + 1):
        for rank, (fact, support) in enumerate(LEARNED[promoted].items()):
            if fact == RETRACTED and number > 1:
                continue
            sources = sorted({source for source, _, _ in support})
            beliefs[fact] = (0.99 - rank / 70 - number / 100, promoted, sources)
            scores += [(*fact, source, 0.8) for source in sources]
            rows = []
            for source, pattern, premises in support:
                text = f"They wrote of {fact.subject} {fact.object} at length. {SCRIPT}"
                url = "javascript:alert(1)" if source == "seal" else f"https://example.org/{fact.subject}"
                passage = (None, None, None) if premises else (text, url, f"On {fact.subject}")
                rows.append((*fact, source, pattern, 1.0, *passage, [each._asdict() for each in premises]))
            for other in entailed(ontology, fact):
                if other not in beliefs:
                    beliefs[other] = beliefs[fact]
                    rows.append((*other, "ontology", "entailed", 1.0, None, None, None, [fact._asdict()]))
            evidence += rows * (promoted == number)
    patterns = [
        (predicate, text, 0.9, len(supporters), [each._asdict() for each in supporters], source)
        for learned in range(1, min(number, 2) + 1)
        for predicate, text, source, supporters in PATTERNS[learned]
    ]
    refusals = [
        ("city", "Narnia", "", 0.4, "one source", "Only seal proposes it."),
        *[(*RETRACTED, 0.2, "doubted", "Its confidence fell.")] * (number > 1),
    ]
    keys = {key for fact in (*beliefs, *refusals) for key in fact[1:3] if key} | {"City of Kings"}
    spellings = {"guinea pig": "guinea pigs", "dog": "dogs"}
    alias = ("City of Kings", "Lima", "X, also known as Y", "Lima, also known as the City of Kings", None)
    return IterationRecord(
        number,
        beliefs=table([(*fact, *rest) for fact, rest in beliefs.items()], BELIEFS),
        names=table([(key, spellings.get(key, key)) for key in sorted(keys)], NAMES),
        workings=Workings(table([*scores, ("city", "Narnia", "", "seal", 0.7)], SCORES)),
        evidence=identified(evidence, QUOTED_EVIDENCE),
        patterns=identified(patterns, SOURCE_PATTERNS),
        refusals=table(refusals, REFUSALS),
        aliases=table([alias] * (number > 0), ALIASES),
        candidates=CANDIDATES.to_frame(),
        stopped={"island": "no candidate is left"} if number > 1 else {},
    )


def write_sample(folder, iterations=2):
    store = Store.create(folder)
    store.set_meta("ontology", ONTOLOGY)
    for number in range(iterations + 1):
        store.record(make_record(number))
    store.close()
    return folder


@pytest.fixture(scope="session")
def sample_bytes(tmp_path_factory):
    return (write_sample(tmp_path_factory.mktemp("sample")) / "kb.sqlite").read_bytes()


@pytest.fixture
def run(sample_bytes, tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "kb.sqlite").write_bytes(sample_bytes)
    return tmp_path / "run"


@pytest.fixture
def view(run):
    view = View.open(run)
    yield view
    view.close()
