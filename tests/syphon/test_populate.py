import csv
import json
from itertools import product

import polars as pl
import pytest
from typer.testing import CliRunner

from ontology.errors import InputError
from ontology.model import Category
from ontology.yaml_format import from_yaml
from reader.cli.syphon import commands
from reader.syphon.method import Method
from reader.syphon.metrics import METRICS
from reader.syphon.populate import populate
from reader.syphon.seeds import auto_seeds
from reader.text.labels import match_labels
from tests.syphon.conftest import ONTOLOGY, SENTENCES, index_of

ANIMALS = from_yaml(ONTOLOGY)


def column(index, name, method=None, **options):
    return dict(populate(ANIMALS, index, method, **options).instances.select("instance", name).rows())


def test_instances_get_their_most_specific_class_and_a_class_is_no_instance(index):
    assert column(index, "class") == {
        **dict.fromkeys(["otters", "badgers", "foxes", "rodents", "voles", "weasels"], "mammal"),
        **dict.fromkeys(["herons", "storks", "swans"], "bird"),
        "leather": "animal",
    }


def test_a_name_that_is_called_other_things_and_keeps_other_company_ranks_low(index):
    scores = column(index, "score")
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert scores["leather"] < scores["storks"] < scores["otters"]


def test_the_papers_method_neither_learns_labels_nor_narrows(index):
    classes = column(index, "class", Method.preset("paper"))
    assert "voles" not in classes
    assert classes["weasels"] == "animal"


def test_each_instance_shows_its_evidence(index):
    voles = populate(ANIMALS, index).instances.filter(instance="voles").row(0, named=True)
    assert (voles["label"], voles["quotation"], voles["url"]) == (
        "rodent",
        SENTENCES[3],
        "http://example.org/3",
    )


@pytest.mark.parametrize(
    ("metric", "expected"),
    # "otters" is mentioned 5 times, twice as one of the mammals, which are mentioned 3 times.
    [("Strength", 2), ("Str-INorm", 2 / 5), ("Str-CNorm", 2 / 3), ("Str-ICNorm-Thresh", 2 / 15)],
)
def test_the_strength_formulas(index, metric, expected):
    method = Method.preset("paper", pick_metric="Strength", rank_metric=metric)
    assert column(index, "score", method)["otters"] == pytest.approx(expected)


def test_the_threshold_form_holds_back_a_rare_name(index):
    plain, held = (Method.preset("paper", rank_metric=name) for name in ("Str-INorm", "Str-INorm-Thresh"))
    assert (column(index, "score", plain)["storks"], column(index, "score", held)["storks"]) == (1, 0.5)


@pytest.mark.parametrize(("metric", "picker"), list(product(METRICS, ["PickMax", "TreeAscent"])))
def test_every_metric_picks_and_ranks(index, metric, picker):
    method = Method.preset("paper", pick_metric=metric, rank_metric=metric, picker=picker)
    found = populate(ANIMALS, index, method).instances
    assert found["instance"].n_unique() == found.height == 9
    assert found["score"].is_finite().all()
    assert found.filter(instance="swans")["class"].item() in {"bird", "animal"}


def test_a_second_index_gives_the_counts_but_no_candidates(index, tmp_path):
    small = index_of(["We fed animals such as otters.", "We drew animals such as dragons."], tmp_path)
    method = Method.preset("paper", pick_metric="Strength", rank_metric="Strength")
    found = populate(ANIMALS, small, method, verify_index=index).instances
    assert found.select("instance", "class", "score").rows() == [
        ("otters", "mammal", 2),
        ("dragons", "animal", 0),
    ]
    for metric in ("Support", "Urns-ICNorm", "PMI-Base", "PMI-Unify-Resample"):
        method = Method(pick_metric=metric, rank_metric=metric)
        assert set(column(small, "class", method, verify_index=index)) == {"otters", "dragons"}


def test_a_second_index_that_knows_nothing_scores_nothing(index, tmp_path):
    assert set(
        column(index, "score", verify_index=index_of(["It was raining all day."], tmp_path)).values()
    ) == {0}


def test_threshold_and_skip(index):
    assert min(column(index, "score", threshold=0.5).values()) >= 0.5
    assert "swans" not in column(index, "class", skip=["Bird"])
    with pytest.raises(InputError, match="No class is left"):
        populate(ANIMALS, index, skip=list(ANIMALS.categories))


def test_an_empty_result_says_why(index):
    nothing = populate(from_yaml("categories: {comet: {}}"), index)
    assert nothing.instances.is_empty()
    assert "'comet'" in nothing.warnings[0]
    assert "threshold" in populate(ANIMALS, index, threshold=2).warnings[0]


def test_a_class_that_shares_little_with_its_parent_is_reported(tmp_path):
    first, last = (
        ["Anna", "Boris", "Clara", "David", "Elena", "Frank", "Greta", "Henry"],
        ["Moss", "Reed", "Hale", "Ward", "Lang", "Kerr", "Nash"],
    )
    musicians = [f"{a} {b}" for a, b in product(first, last)]
    athletes = [f"{name}son" for name in musicians]
    calls = [(label, name) for label in ("musician", "singer") for name in musicians]
    calls += [("player", name) for name in athletes]
    verbs = ("met", "praised", "invited")
    index = index_of(
        [f"They {verb} the {label} {name}." for label, name in calls for verb in verbs], tmp_path
    )
    ontology = from_yaml(
        "categories: {musician: {}, singer: {parents: [musician]}, player: {parents: [musician]}}"
    )
    (warning,) = populate(ontology, index).warnings
    assert warning.startswith("player may be ambiguous")


def test_labels_match_on_whole_last_words_and_the_longest_wins():
    categories = {"city": Category("city", ("Cities",)), "port": Category("port", ("port city",))}
    hits = pl.DataFrame({"label": ["old city", "large port city", "city hall", "velocity", "airport city"]})
    assert match_labels(hits, categories).select("label", "category").rows() == [
        ("old city", "city"),
        ("large port city", "port"),
        ("airport city", "city"),
    ]


def test_auto_seeds_fill_only_what_has_none(index):
    assert auto_seeds(from_yaml(ONTOLOGY.replace("bird: {", "bird: {seeds: [swans], ")), index).keys() == {
        "mammal"
    }
    assert set(auto_seeds(ANIMALS, index, most=2)["mammal"]) <= {"otters", "badgers", "foxes", "rodents"}
    assert auto_seeds(from_yaml("categories: {comet: {}}"), index) == {"comet": []}


def test_auto_seeds_respect_negatives_and_rivals(index):
    edited = ONTOLOGY.replace("mammal: {", "mammal: {negatives: [foxes], ").replace(
        "bird: {", "bird: {seeds: [otter], "
    )
    seeds = auto_seeds(from_yaml(edited), index)["mammal"]
    assert seeds
    assert not {"foxes", "otters"} & set(seeds)


def run(*arguments):
    return CliRunner().invoke(commands, ["syphon", *map(str, arguments)], catch_exceptions=False)


def test_the_command_writes_the_best_first(index, ontology_file, tmp_path):
    out = tmp_path / "mammals.tsv"
    printed = run(ontology_file, "--root", "mammal", "--index", index.path, "--out", out, "--json").stdout
    rows = list(csv.DictReader(out.read_text().splitlines(), delimiter="\t"))
    assert list(rows[0])[:3] == ["instance", "class", "score"]
    assert [row["instance"] for row in rows] == [row["instance"] for row in json.loads(printed)]
    assert {row["class"] for row in rows} == {"mammal"}


def test_the_command_refuses_mistakes(index, ontology_file):
    with pytest.raises(InputError, match="Urns-CNorm"):
        run(ontology_file, "--index", index.path, "--rank-metric", "urn")
    with pytest.raises(InputError, match="overwrite"):
        run(ontology_file, "--index", index.path, "--out", ontology_file)
