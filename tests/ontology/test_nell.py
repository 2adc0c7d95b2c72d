from types import SimpleNamespace

import pytest

from ontology.errors import InputError
from ontology.load import load_ontology

xlrd = pytest.importorskip("xlrd")

SHEETS = {
    b"categories": [
        ["categoryName", "humanFormat", "populate", "generalizations", "mutexExceptions", "seedInstances"],
        ["anyThing", "%s is {something}", 0, "", "", ""],
        ["shop", "%s is a {retail shop}", 1, "anything", "", '“Marks \' s” "J . C . Penney", Aldi Bergen'],
        ["town", "", 1.0, "anyThing", "anyThing, port", "{“Bergen”,“St . Ives”}"],
        ["port", "", 1, "anyThing", "", ""],
    ],
    b"relations": [
        [
            "relationName",
            "domain",
            "range",
            "inverse",
            "nrOfValues",
            "seedInstances",
            "seedExtractionPatterns",
        ],
        [
            "shopInTown",
            "shop",
            "town",
            "townHasShop",
            1.0,
            '{"Aldi","new_york"} {"lone"}',
            "“arg1 opened in arg2”",
        ],
        ["twinTown", "town", "town", "twinTown", "any", "", ""],
    ],
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    def open_workbook(file_contents, logfile):
        rows = SHEETS[file_contents]
        return SimpleNamespace(
            sheet_by_index=lambda _: SimpleNamespace(nrows=len(rows), row_values=rows.__getitem__)
        )

    monkeypatch.setattr(xlrd, "open_workbook", open_workbook)
    for name in SHEETS:
        (tmp_path / f"{name.decode()}.xls").write_bytes(name)
    return tmp_path


def test_either_sheet_loads_both(folder):
    nell = load_ontology(folder / "categories.xls")
    assert nell == load_ontology(folder / "relations.xls")
    shop, relation = nell.categories["shop"], nell.relations["shopInTown"]
    assert shop.seeds == ("Marks's", "J.C. Penney", "Aldi", "Bergen")
    assert (shop.labels, shop.parents) == (("retail shop",), ("anyThing",))
    assert nell.rivals("town") == {"shop"}
    assert nell.two_senses == ("Bergen",)
    assert shop.learn and not nell.categories["anyThing"].learn
    assert (relation.seeds, relation.patterns) == ((("Aldi", "new york"),), ("_1 opened in _2",))
    assert relation.functional and relation.inverse is None
    assert nell.relations["twinTown"].symmetric


def test_relations_need_their_categories(folder):
    (folder / "categories.xls").unlink()
    with pytest.raises(InputError, match="categories are not beside"):
        load_ontology(folder / "relations.xls")
