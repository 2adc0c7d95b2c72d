from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from ontology.model import Category, Ontology
from ontology.subtree import subtree
from ontology.yaml_format import from_yaml, to_yaml

seeded = settings(derandomize=True, max_examples=80, deadline=None, database=None)


@st.composite
def ontologies(draw):
    names = [f"c{number}" for number in range(draw(st.integers(2, 7)))]

    def some_of(options, most):
        return tuple(draw(st.lists(st.sampled_from(options), max_size=most, unique=True))) if options else ()

    return Ontology(
        {
            name: Category(name, (name,), parents=some_of(names[:number], 2), overlaps=some_of(names, 1))
            for number, name in enumerate(names)
        }
    )


def test_categories_exclude_each_other_unless_related_or_overlapping():
    ontology = from_yaml(
        "categories: {animal: {overlaps: [food]}, bird: {parents: [animal]}, fish: {parents: [animal]},"
        " food: {overlaps: [chemical]}, chemical: {}}"
    )
    assert ontology.rivals("bird") == {"fish", "chemical"}
    assert ontology.rivals("food") == set()
    assert ontology.rivals("chemical") == {"animal", "bird", "fish"}


def test_a_category_that_overlaps_itself_frees_its_children_but_for_declared_exclusions():
    ontology = from_yaml(
        "categories: {person: {overlaps: [person]}, poet: {parents: [person]}, city: {},"
        " king: {parents: [person], excludes: [queen]}, queen: {parents: [person]}}"
    )
    assert ontology.rivals("poet") == {"city"}
    assert ontology.rivals("queen") == {"city", "king"}


def test_only_declared_exclusion_counts_when_not_exclusive():
    ontology = from_yaml("exclusive: no\ncategories: {a: {excludes: b}, b: {}, c: {parents: b}, d: {}}")
    assert [ontology.rivals(name) for name in "abcd"] == [{"b", "c"}, {"a"}, {"a"}, set()]


def test_relations_inherit_exclusion_both_ways():
    ontology = from_yaml(
        "categories: {p: {}}\nrelations:\n"
        "  likes: {domain: p, range: p, excludes: [hates]}\n  hates: {domain: p, range: p}\n"
        "  loves: {domain: p, range: p, parents: [likes]}\n  knows: {domain: p, range: p}"
    )
    assert ontology.rivals("hates") == {"likes", "loves"}
    assert ontology.rivals("loves") == {"hates"}
    assert ontology.rivals("knows") == set()


@seeded
@given(ontologies())
def test_rivalry_is_mutual_inherited_and_leaves_every_category_possible(ontology):
    for first, second in product(ontology.categories, repeat=2):
        rivals = second in ontology.rivals(first)
        assert rivals == (first in ontology.rivals(second))
        assert not rivals or ontology.descendants(second) <= ontology.rivals(first)
        assert not rivals or not ontology.below([first]) & ontology.below([second])


@seeded
@given(ontologies())
def test_yaml_round_trip(ontology):
    assert from_yaml(to_yaml(ontology)) == ontology


@seeded
@given(ontologies(), st.sampled_from(["c0", "c1"]))
def test_a_subtree_keeps_its_rivals(ontology, root):
    part = subtree(ontology, root)
    assert set(part.categories) == ontology.below([root])
    for name in part.categories:
        assert part.rivals(name) == ontology.rivals(name) & set(part.categories)
