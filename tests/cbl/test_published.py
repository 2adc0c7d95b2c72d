import polars as pl

from cbl.published import PATTERNS_PER_ITERATION, Cbl
from ontology.facts import BELIEFS, FACT, FACTS, PATTERNS, Fact, Knowledge
from ontology.yaml_format import from_yaml

ONTOLOGY = from_yaml("""
categories:
  place: {}
  city: {parents: [place], seeds: [Paris, Lyon]}
  country: {parents: [place], seeds: [France, Peru]}
relations:
  lies_in: {domain: city, range: country, seeds: [[Paris, France], [Lyon, France]]}
""")
SEEDS = [
    *(Fact(kind, name) for kind in ("city", "country") for name in ONTOLOGY.members(kind)),
    *(Fact("lies_in", *pair) for pair in ONTOLOGY.relations["lies_in"].seeds),
]
CITY_CONTEXTS = {"mayor of _": "Paris Lyon Nice Metz", "_ 's suburbs": "Paris Lyon Nice"}


def propose(contexts, pairs=None, *, beliefs=SEEDS, negatives=(), **knowledge):
    """Each context has its names, or pairs as first+second, once for each document."""
    tables, keys = {}, {}
    for name, given, columns in (("context", contexts, ["name"]), ("pair", pairs or {}, ["first", "second"])):
        rows = [
            (number, *(keys.setdefault(key, len(keys)) for key in instance.split("+")))
            for number, instances in enumerate(given.values())
            for instance in instances.split()
        ]
        table = pl.DataFrame(rows, dict.fromkeys(["context", *columns], pl.UInt32), orient="row")
        tables[f"{name}s"] = (
            table.group_by(pl.all()).len("count").with_columns(place=pl.col("context").cast(pl.UInt64))
        )
        sizes = pl.Series([len(set(instances.split())) for instances in given.values()], dtype=pl.UInt32)
        tables[f"{name}_texts"] = pl.DataFrame(
            {"text": pl.Series(list(given), dtype=pl.String), "names": sizes, "pairs": sizes}
        )
    names = pl.DataFrame({"key": list(keys)}).with_row_index("name")
    tables["names"] = names.with_columns(proper=pl.col("key").str.contains("^[A-Z]"), whole=True)
    believed = pl.DataFrame([(*fact, 1.0, 0, ["seed"]) for fact in beliefs], BELIEFS, orient="row")
    knowledge = Knowledge(believed, pl.DataFrame(list(negatives), FACTS, orient="row"), **knowledge)
    return Cbl(ONTOLOGY, {"city": ["cities"]}, tables).propose(knowledge)


def new(findings):
    rows = findings.proposals.sort("score", descending=True).select(FACT).rows()
    return [Fact(*row) for row in rows if row not in SEEDS]


def patterns(findings, predicate="city"):
    return set(findings.patterns.filter(predicate=predicate)["pattern"])


def test_patterns_and_instances_each_need_two_supporters():
    found = propose(CITY_CONTEXTS | {"_ fashion": "Paris Nice Metz"})
    assert patterns(found) == CITY_CONTEXTS.keys() and new(found) == [Fact("city", "Nice")]
    mayor = found.patterns.row(by_predicate=pl.col("pattern") == "mayor of _", named=True)
    assert mayor["support"] == 2 and {fact["subject"] for fact in mayor["supporters"]} == {"Paris", "Lyon"}


def test_a_pattern_must_be_seen_three_times_as_often_as_with_a_rival():
    found = propose({"flew to _": "Paris Lyon Peru Nice", "streets of _": "Paris Paris Lyon Peru Nice"})
    assert patterns(found) == {"streets of _"}


def test_an_instance_that_a_rival_claims_is_proposed_for_neither():
    rival = {"king of _": "France Peru Nice Chad", "invaded _": "France Peru Nice Chad"}
    assert new(propose(CITY_CONTEXTS | rival)) == [Fact("country", "Chad")]


def test_negatives_of_a_category_or_its_ancestor_count_as_rivals():
    for predicate in ("city", "place"):
        found = propose(CITY_CONTEXTS, negatives=[Fact(predicate, "Metz")])
        assert patterns(found) == {"_ 's suburbs"}


def test_only_the_most_precise_patterns_are_promoted_and_earlier_ones_are_kept():
    contexts = {f"word{size} _": "Paris Lyon " + " ".join(f"N{n}" for n in range(size)) for size in range(9)}
    first = propose(contexts)
    assert patterns(first) == set(list(contexts)[1 : PATTERNS_PER_ITERATION + 1])  # word0 finds nothing new
    assert patterns(propose(contexts, patterns=first.patterns)) == set(list(contexts)[1:])


def test_instances_rank_by_distinct_patterns_not_by_counts():
    contexts = {
        "a _": "Paris Lyon Nice Metz Metz Metz",
        "b _": "Paris Lyon Nice Metz Metz",
        "c _": "Paris Lyon Nice",
    }
    assert new(propose(contexts)) == [Fact("city", "Nice"), Fact("city", "Metz")]


def test_a_category_starts_with_the_hearst_patterns_of_its_labels():
    found = propose({"cities such as _": "Nice Metz traffic", "_ and other cities": "Nice traffic"})
    assert new(found) == [Fact("city", "Nice")]  # the seeds are proper names
    evidence = found.explain(found.proposals.select(FACT))
    assert set(evidence["pattern", "place"].rows()) == {("cities such as _", 0), ("_ and other cities", 1)}


def test_a_frame_of_parts_of_speech_is_no_pattern():
    assert not patterns(propose({"of _ <verb>": "Paris Lyon Nice"}))


def test_verdicts_overrule_the_counts():
    verdicts = {("city", "mayor of _"): False, ("city", "downtown _"): True}
    found = propose(CITY_CONTEXTS | {"downtown _": "Nice Metz"}, verdicts=verdicts)
    assert patterns(found) == {"_ 's suburbs", "downtown _"} and new(found) == [Fact("city", "Nice")]


def test_the_patterns_of_a_predicate_that_was_edited_out_are_dropped():
    earlier = pl.DataFrame([("village", "mayor of _", 0.5, 2, [])], PATTERNS, orient="row")
    assert not patterns(propose(CITY_CONTEXTS, patterns=earlier), "village")


def test_relations_are_read_in_both_orders_and_their_arguments_are_type_checked():
    pairs = ["Paris+France", "Lyon+France", "Nice+France", "Zola+France", "Nice+Europe", "Nice+Nice"]
    reverse = ["+".join(pair.split("+")[::-1]) for pair in pairs]
    found = propose(CITY_CONTEXTS, {"_1 lies in _2": " ".join(pairs), "_1 's city of _2": " ".join(reverse)})
    assert patterns(found, "lies_in") == {"_1 lies in _2", "_2 's city of _1"}
    assert set(new(found)) == {Fact("city", "Nice"), Fact("lies_in", "Nice", "France")}


def test_a_name_paired_with_itself_teaches_no_category():
    assert not patterns(propose({}, {"[_1] _2 is a city": "Paris+Paris Lyon+Lyon Nice+Nice"}))
