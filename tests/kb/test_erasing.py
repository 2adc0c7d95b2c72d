from contextlib import closing

from reader.kb.database import PROPOSALS
from reader.kb.history import recalled
from reader.kb.store import Store
from tests.index.corpora import write_corpus


def test_the_examples_of_proposals_are_erased_from_earlier_iterations_too(cli, tmp_path):
    run, pages, ontology = tmp_path / "run", tmp_path / "pages", tmp_path / "o.yaml"
    write_corpus(pages, files=1)
    ontology.write_text("categories: {city: {seeds: [Lisbon, Porto, Madrid]}}")
    cli("run", ontology, "--corpus", pages, "--out", run, "--iterations", 0)
    with closing(Store.open(run)) as store:
        store.set_meta(PROPOSALS, [{"quotation": "Spies such as Zorvia"}])
        cli("run", "--out", run, "--iterations", 1)
        before = dict(recalled(store, 0, "meta"))
        assert "Zorvia" in before.pop(PROPOSALS)
        cli("erase", run)
        assert dict(recalled(store, 0, "meta")) == before
        store.rewind(0)
        assert store.get_meta(PROPOSALS) is None
