"""The worked examples of McDowell and Cafarella's OntoSyphon paper, and its models on planted data."""

import numpy as np
import polars as pl
import pytest

from reader.evaluation.grading import Answer, grade
from reader.syphon import pmi, urns
from reader.syphon.picking import pick_max, struct_adjust, tree_ascent
from reader.syphon.taxonomy import Taxonomy

ANIMALS = Taxonomy(
    {
        "Animal": [],
        **{name: ["Animal"] for name in ("Mammal", "Bird", "Arthropod")},
        "Human": ["Mammal"],
        "Arachnid": ["Arthropod"],
    }
)


def scores(**by_class):
    return pl.DataFrame({"key": "i", "category": list(by_class), "score": list(by_class.values())})


def test_wildebeest_needs_struct_adjust_to_be_a_mammal():
    wildebeest = scores(Animal=0.91, Mammal=0.85)
    assert pick_max(wildebeest, ANIMALS)["category"].item() == "Animal"
    assert tree_ascent(wildebeest, ANIMALS)["category"].item() == "Animal"
    adjusted = struct_adjust(wildebeest, ANIMALS)
    assert adjusted["score"].to_list() == pytest.approx([0.06, 0.85])
    assert pick_max(adjusted, ANIMALS)["category"].item() == "Mammal"


def test_evidence_for_human_makes_tree_ascent_choose_mammal():
    assert tree_ascent(scores(Animal=0.91, Mammal=0.85, Human=0.52), ANIMALS)["category"].item() == "Mammal"


def test_black_widow_spider():
    adjusted = struct_adjust(scores(Animal=0.97, Arthropod=0.01, Arachnid=0.95), ANIMALS)
    assert adjusted["score"].to_list() == pytest.approx([0.02, 0, 0.95])
    assert pick_max(adjusted, ANIMALS)["category"].item() == "Arachnid"


def test_struct_adjust_reaches_past_a_class_without_a_score():
    assert struct_adjust(scores(Animal=0.97, Arachnid=0.95), ANIMALS)["score"][0] == pytest.approx(0.02)


def test_yo_yo_ma():
    musicians = Taxonomy({"Musician": [], "Cellist": ["Musician"], "Pianist": ["Musician"]})
    answers = [Answer(name, "Yo-Yo Ma", "", 1.0) for name in ("Cellist", "Musician", "Pianist")]
    graded = grade(answers, {answers[0].thing: {"Cellist"}}, musicians)
    assert graded.answers.select("correct", "sensible").rows() == [
        (True, True),
        (False, True),
        (False, False),
    ]
    assert graded.summary["sensible_recall"] == 1


def test_learning_accuracy_of_figure_1():
    answers = [
        Answer("Bird", "kookaburra", "", 0.0342),
        Answer("Animal", "wildebeest", "", 0.0017),
        Answer("Animal", "leather", "", 0.000007),
        Answer("Bird", "oriole", "", 0.0077),
    ]
    gold = {("kookaburra", ""): {"Bird"}, ("oriole", ""): {"Bird"}, ("wildebeest", ""): {"Mammal"}}
    graded = grade(answers, gold, ANIMALS)
    assert graded.answers["subject"].to_list() == ["kookaburra", "oriole", "wildebeest", "leather"]
    assert graded.answers["learning_accuracy"].round(2).to_list() == [1, 1, 0.67, 0]


def test_similarity_takes_the_nearest_of_several_parents():
    taxonomy = Taxonomy({"a": [], "b": ["a"], "c": ["a"], "both": ["b", "c"], "under c": ["c"]})
    assert taxonomy.similarity("both", "under c") == taxonomy.similarity("under c", "both") == 3 / 5


def test_urns_with_uniform_labels():
    correct, errors = (urns.Labels(np.log([share / 2000]), np.array([2000.0])) for share in (0.9, 0.1))
    assert urns.probability([3], 10_000, correct, errors)[0] == pytest.approx(0.9303, abs=1e-4)


def test_bands_of_ranks_agree_with_the_full_sum():
    shares = 1 / np.arange(1, 5001) ** 1.2
    exact = urns.Labels(np.log(0.9 * shares / shares.sum()), np.ones(5000))
    k = np.array([1.0, 2, 10, 200])
    banded = urns.zipf_labels(5000, 1.2, 0.9)
    assert banded.log_weight(k, 8000) == pytest.approx(exact.log_weight(k, 8000), abs=0.01)


@pytest.mark.parametrize(("labels", "exponent"), [(500, 0.7), (2000, 1.0), (1000, 1.25)])
def test_urns_recovers_planted_parameters(labels, exponent):
    def shares(number, z):
        balls = np.arange(1.0, number + 1) ** -z
        return balls / balls.sum()

    urn = np.concatenate((0.9 * shares(labels, exponent), 0.1 * shares(10**6, 1)))
    counts = np.random.default_rng(0).multinomial(30_000, urn)
    fitted = urns.Urn.fit(counts[counts > 0])
    assert fitted.correct_labels == pytest.approx(labels, rel=0.15)
    assert fitted.exponent == pytest.approx(exponent, abs=0.06)
    seen_twice = fitted.probabilities([2], fitted.exponent)[0]
    assert seen_twice == pytest.approx((counts[:labels] == 2).sum() / (counts == 2).sum(), abs=0.1)


@pytest.mark.parametrize("resample", [False, True])
def test_the_bootstrap_separates_instances_from_noise(resample):
    random = np.random.default_rng(0)
    instances, noise = random.uniform(0.01, 0.1, (60, 5)), random.uniform(0, 0.005, (80, 5))
    model = pmi.bootstrap(np.vstack((instances, noise[:60])), noise[60:], resample)
    assert np.median(model.probabilities(instances)) > 0.9
    assert model.probabilities(noise).max() < 0.1
