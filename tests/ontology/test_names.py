"""The names that an ontology states are kept as they are written."""

import pytest

import macroreader
from tests.loop.helpers import CASES


def categories(case):
    return macroreader.load_ontology(CASES / case).categories


def test_an_obo_file_gives_its_terms_and_their_hierarchy():
    assert list(categories("obo-file/tiny.obo")["conifer"].parents) == ["tree"]


def test_labels_and_synonyms_are_kept_as_written(tmp_path):
    folder = CASES / "obo-synonyms-and-labels"
    labels = {label for own in categories(folder / "obo.ttl").values() for label in own.labels}
    assert labels == {"mRNA vaccine", "pH indicator", "T cell", "neoplasm", "tumor", "tumour"}
    index = macroreader.build_index([folder / "a.txt"], tmp_path / "index")
    assert macroreader.syphon(macroreader.load_ontology(folder / "obo.ttl"), index).instances.height == 8


def test_individuals_have_their_stated_labels_and_deprecated_ones_are_left_out():
    seeds = set(categories("owl-names/inv.ttl")["City"].seeds)
    assert {"YouTube", "PlayStation", "MacArthur"} <= seeds
    assert "Old Town" not in seeds


@pytest.mark.parametrize(
    ("case", "names"),
    [("webprotege", {"city", "country"}), ("agrovoc", {"barley", "cereals", "rice", "teff"})],
)
def test_classes_with_opaque_ids_are_named_by_their_labels(case, names):
    assert set(categories(f"owl-names/{case}.ttl")) == names


def test_a_class_that_is_also_an_individual_is_a_seed():
    assert set(categories("owl-names/pun.ttl")["Species"].seeds) == {"eagle", "heron", "wren"}


def test_one_bad_byte_in_a_seeds_file_garbles_no_name(cli, tmp_path):
    (tmp_path / "o.yaml").write_text("categories: {city: {}}")
    error = cli("convert", tmp_path / "o.yaml", "--seeds", CASES / "misc/seeds-one-bad-byte.csv", status=2)
    assert "UTF-8" in error and "line" in error
