"""Each sentence is read as the only one of its page, unless a test says otherwise."""

import random

import polars as pl
import pytest

from reader.index.links import shard_links
from reader.text.analysis import analyse
from reader.text.tagger import load_tagger
from reader.text.tags import TAGS

TURING = "Alan Turing", "Alan Mathison Turing was a British logician. He liked his work."
FILM = "Pulp Fiction", '"Pulp Fiction" is a crime film.'


def read(*pages):
    """Each link of some (title, text) pages, as its sentence and its path with the arguments filled in."""
    text = analyse(pl.Series([body for _, body in pages], dtype=pl.String), load_tagger())
    sizes = text.tokens.group_by("sentence", maintain_order=True).len()["len"]
    tables = {
        "passages": pl.DataFrame({"document": text.sentences["paragraph"], "tokens": sizes}),
        "tokens": text.tokens.select(code=pl.col("word") * len(TAGS) + pl.col("tag").to_physical()),
        "vocabulary": text.vocabulary.to_frame("word"),
        "documents": pl.DataFrame({"title": [title for title, _ in pages]}, {"title": pl.String}),
    }
    links, forms, paths = shard_links(tables.__getitem__).values()
    keys = forms["key"].to_list()
    return [
        (text.sentences["text"][sentence], paths["text"][path].replace("_1", keys[a]).replace("_2", keys[b]))
        for a, b, path, sentence in links.select("first", "second", "path", "passage").rows()
    ]


def said(sentence, page=("", "")):
    title, opening = page
    return {path for quoted, path in read((title, f"{opening} {sentence}".strip())) if quoted in sentence}


@pytest.mark.parametrize(
    ("sentence", "path"),
    [
        ("Ada Byron married William King in 1835.", "Ada Byron married William King"),
        ("Ada Byron was born on 10 December 1815 in London.", "Ada Byron was born in London"),
        ("Ada Byron was born on December 10, 1815.", "Ada Byron was born on 1815-12-10"),
        ("Born in Ulm, Albert Einstein moved to Bern.", "Albert Einstein born in Ulm"),
        ("In 1975, Bill Gates founded Microsoft.", "founded Microsoft in 1975"),
        ("Ann Lee, who studied at Yale, died young.", "Ann Lee studied at Yale"),
        ("Ann Lee moved to Leeds and married Tom Hart.", "Ann Lee married Tom Hart"),
        ("Ann Lee, the daughter of Tom Hart, sang.", "Ann Lee , daughter of Tom Hart"),
        ("They met Tom Hart's wife, Ann Lee, there.", "Tom Hart 's wife Ann Lee"),
        ("Tom Hart had two sons, Bob Hart and Carl Hart.", "Tom Hart 's sons Carl Hart"),
        ("Ann Lee was the daughter of Tom Hart, a lawyer, and Eve Hart.", "Ann Lee was daughter of Eve Hart"),
        ("Ann Lee was born in the village of Lyme.", "Ann Lee was born in village of Lyme"),
        ("Toledo is a city in Lucas County, Ohio.", "Toledo is city in … , Ohio"),
        ("The capital of France is Paris.", "Paris , capital of France"),
        ("Ann Lee (1 May 1900 – 2 June 1980) sang.", "Ann Lee ( 1900-05-01 – <date> )"),
        ("Ann Lee (1900-1980) sang.", "Ann Lee ( <year> – 1980 )"),
        ("Ann Lee (born 1 May 1900 in Leeds) sang.", "Ann Lee born in Leeds"),
        ('They read Tolstoy\'s novel "War and Peace" twice.', "Tolstoy 's novel War and Peace"),
        ('"Alien" was written and directed by Ann Lee.', "Alien was written by Ann Lee"),
        (
            '"Alien" is a 1979 film by Ann Lee, starring Tom Hart, Bob Hart and Eve Hart.',
            "Alien starring Eve Hart",
        ),
        ('"Alien" is a 1979 film.', "Alien is 1979 film"),
        ("We studied cocaine-induced seizures in rats.", "cocaine - induced seizure"),
        ("Aspirin did not prevent cocaine-induced seizures.", "cocaine - induced seizure"),
        ("We know that haloperidol is known to cause catalepsy.", "haloperidol cause catalepsy"),
        (
            "We gave doxorubicin (DOX) daily. Then DOX caused heart failure.",
            "doxorubicin caused heart failure",
        ),
        ("The Seattle-based Boeing has 3,000 employees.", "Boeing has 3000 employees"),
        ("We studied doxorubicin (DOX)-induced cardiotoxicity.", "doxorubicin - induced cardiotoxicity"),
        ("We saw nausea due to cisplatin.", "nausea due to cisplatin"),
        ("Captopril caused acute, reversible renal failure.", "Captopril caused reversible renal failure"),
        ("Seizures induced by pilocarpine or kainic acid were blocked.", "Seizures induced by kainic acid"),
        ("Ann Lee married Dr. Tom Hart in 1941.", "Ann Lee married Tom Hart"),
        ("Ann Lee, daughter of the Prime Minister Tom Hart, sang.", "Ann Lee , daughter of Tom Hart"),
        ("The daughter of Tom Hart and Eve Hart, Ann Lee sang.", "Ann Lee , daughter of Eve Hart"),
        ("Ann Lee founded the College of Arts and Sciences.", "Ann Lee founded College of Arts and Sciences"),
        ("Ann Lee earned $2bn.", "Ann Lee earned 2000000000 $"),
    ],
)
def test_how_facts_are_written(sentence, path):
    assert path in said(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Ann Lee never married Tom Hart.",
        "Ann Lee did not marry Tom Hart.",
        "Ann Lee may have married Tom Hart.",
        "Ann Lee wanted to marry Tom Hart.",
        "Ann Lee allegedly married Tom Hart.",
        "If Ann Lee married Tom Hart, nobody knew.",
        "There is no evidence that Ann Lee married Tom Hart.",
        "Was Ann Lee married to Tom Hart?",
        "Ann Lee was not the wife of Tom Hart.",
        "Ann Lee and Tom Hart sang.",
    ],
)
def test_a_denial_a_guess_or_a_mere_pair_is_no_link(sentence):
    assert not {path for path in said(sentence) if "Ann Lee" in path and "Tom Hart" in path}


@pytest.mark.parametrize(
    ("page", "sentence", "path"),
    [
        (TURING, "He was born in London.", "Alan Turing was born in London"),
        (TURING, "In 1931 Turing studied at Cambridge.", "Alan Turing studied at Cambridge"),
        (TURING, "His father was Julius Turing.", "Alan Turing 's father Julius Turing"),
        (TURING, "He worked until his death in 1954.", "Alan Turing 's death in 1954"),
        (FILM, "The film stars Uma Thurman.", "Pulp Fiction stars Uma Thurman"),
        (FILM, "It was released in 1994.", "Pulp Fiction was released in 1994"),
        (FILM, "We met Ann Lee. Later Lee married Tom Hart.", "Ann Lee married Tom Hart"),
    ],
)
def test_what_stands_in_for_a_name(page, sentence, path):
    assert path in said(sentence, page)


@pytest.mark.parametrize(
    ("page", "sentence", "wrong"),
    [
        (TURING, "His son, born in 1969, sang.", "Alan Turing born in 1969"),
        (TURING, "His brother John was born in 1908.", "Alan Turing was born in 1908"),
        (TURING, "She was born in Leeds.", "Alan Turing was born in Leeds"),
        (TURING, "He met Tom Hart and his wife Ann Lee.", "Alan Turing 's wife Ann Lee"),
        (FILM, "The son of Ann Lee and Tom Hart was born in Kent.", "Tom Hart was born"),
        (TURING, "He introduced his wife to Tom Hart.", "'s wife to Tom Hart"),
        (TURING, "He married Sir Tom Hart.", "married Sir"),
        (FILM, "The album was released in 1995.", "Pulp Fiction was released in 1995"),
        (FILM, "They saw Acme (founded in 1990), Bolt and Crane.", "Crane founded in 1990"),
        (FILM, "We were in West Virginia. Then Virginia joined Acme.", "West Virginia joined Acme"),
        (("Aspirin in old age.", "Aspirin is a drug."), "It causes ulcers.", "Aspirin in old age"),
    ],
)
def test_what_belongs_to_someone_else(page, sentence, wrong):
    assert not [path for path in said(sentence, page) if wrong in path]


def test_a_page_is_read_alike_whatever_lies_beside_it():
    """Random tokens also make values and quotations that straddle sentences."""
    chance = random.Random(0)
    words = """Ann Lee Tom He his wife the film was born in of and , , . . " " ( ) – 14 March 1879 $ 3 million
        married who not 's Leeds cocaine-induced 1900-1980 : ; ?"""
    pages = [
        ("Ann Lee", " ".join(chance.choices(words.split(), k=chance.randint(1, 40)))) for _ in range(150)
    ]
    together = read(*pages)
    assert len(together) > 50
    assert sorted(together) == sorted(
        link for start in range(0, 150, 10) for link in read(*pages[start:][:10])
    )


@pytest.mark.parametrize("title", ["You Don't Know Jack", "I'm Alright Jack", "Now I'll Tell"])
def test_a_title_keeps_its_contractions(title):
    assert f"Ann Lee directed {title}" in [path for _, path in read(("", f'Ann Lee directed "{title}".'))]
