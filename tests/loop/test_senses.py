"""One name for two things, and two names for one."""

import pytest

import macroreader
from ontology.fact import Fact
from reader.demo.web import write_demo
from tests.index.corpora import write_records
from tests.loop.helpers import CASES, believed


def listed(heading, *names):
    return f"<h2>{heading}</h2><ul>{''.join(f'<li>{name}</li>' for name in names)}</ul>"


def pages(*bodies):
    """Four of each, which differ a little."""
    return [
        f"<html><body>{body.format(n=n)}<p>Page {n * 'x'}.</p></body></html>"
        for n in range(1, 5)
        for body in bodies
    ]


def city(name):
    return pages(
        f"<p>{name} is a city in zone {{n}}.</p><p>The mayor of {name} spoke on day {{n}}.</p>",
        f"<p>They visited cities such as {name} and Paris on day {{n}}.</p>",
        listed("Cities {n}", "Paris", "Rome", name, "Vienna", "Lisbon"),
    )


def composer(name):
    return pages(
        f"<p>{name} was a composer in year {{n}}.</p><p>They played a symphony by {name} on day {{n}}.</p>",
        listed("Composers {n}", "Mozart", "Verdi", name, "Bach", "Chopin"),
    )


PAGES = [
    *pages(
        "<p>Zorvia is a country in region {n}.</p><p>They visited countries such as Zorvia and France.</p>"
        "<p>The president of Zorvia met the senate on day {n}.</p>",
        listed("Countries {n}", "France", "Japan", "Zorvia", "Spain", "Peru"),
        "<p>The Zorvia is a river in region {n}.</p>"
        "<p>They sailed rivers such as the Zorvia and the Rhine.</p>"
        "<p>A barge passed a tributary of the Zorvia in year {n}.</p>",
        listed("Rivers {n}", "Rhine", "Nile", "Zorvia", "Danube", "Seine"),
    ),
    "<p>The president met the senate. Quillon is a city in Zorvia.</p>",
    "<p>A barge passed a tributary of the Rhine. Bexley is a city in Zorvia.</p>",
    *city("Malverre"), *city("Málverre"), *city("Kingsby"), *city("Kingsby upon Thames"),
    "<p>They toured Kingsby upon Thames, also known as Kingsby.</p>",
    *composer("Anton Verlow"), *composer("Mr. Anton Verlow"), *composer("Verlow"), *composer("Mr. Verlow"),
    *pages("<p>Anton Verlow wrote opus {n}. Then Verlow wrote {n} more.</p>"),
]  # fmt: skip


@pytest.fixture(scope="module")
def kb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("senses")
    files = write_demo(folder)
    more = write_records(
        folder / "more.jsonl",
        [{"url": f"https://{n}.example/", "html": html} for n, html in enumerate(PAGES)],
    )
    index = macroreader.build_index([files.corpus, more], folder / "index")
    return macroreader.run(files.ontology, index, folder / "run", iterations=4)


def test_two_well_attested_senses_are_both_believed(kb):
    assert {Fact("country", "Zorvia", ""), Fact("river", "Zorvia", "")} <= believed(kb).keys()


def test_a_relation_takes_the_sense_that_its_document_means(kb):
    facts = kb.beliefs("city_in_country").vstack(kb.stated("city_in_country"))
    assert facts.filter(object="Zorvia")["subject"].to_list() == ["Quillon"]


def test_the_micro_reader_types_each_sense_by_its_context(kb):
    annotations = kb.annotate(["They visited countries such as Zorvia.", "They sailed on the Zorvia."])
    assert [own["entities"][-1]["category"] for own in annotations] == ["country", "river"]


def test_accents_and_titles_make_no_second_entity(kb):
    assert len([name for name in kb.beliefs("city")["subject"] if name.endswith("lverre")]) == 1
    assert [name for name in kb.beliefs("composer")["subject"] if "Verlow" in name] == ["Anton Verlow"]


def test_a_namesake_is_not_merged_on_one_passage(kb):
    assert {"Kingsby", "Kingsby upon Thames"} <= set(kb.beliefs("city")["subject"])


@pytest.fixture(scope="module")
def sparse(demo, tmp_path_factory):
    """The same kinds of name, from fewer and plainer pages."""
    folder = tmp_path_factory.mktemp("sparse")
    corpora = [demo.files.corpus, CASES / "accent-duplicates", CASES / "two-senses-both-lost"]
    return macroreader.run(
        demo.ontology, macroreader.build_index(corpora, folder / "i"), folder / "r", iterations=4
    )


def test_few_pages_give_one_city_and_one_composer(sparse):
    assert sparse.beliefs("city")["subject"].str.ends_with("lverre").sum() == 1
    assert sparse.beliefs("composer")["subject"].str.ends_with("Verlow").sum() == 1


def test_two_senses_on_few_pages_do_not_cancel(sparse):
    assert {Fact("country", "Zorvia", ""), Fact("river", "Zorvia", "")} <= believed(sparse).keys()
