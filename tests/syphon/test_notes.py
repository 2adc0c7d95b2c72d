import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.syphon.notes import ALIASES, HEARST, note_aliases, note_hearst
from reader.syphon.patterns import RELIABILITY
from reader.syphon.phrases import Phrases
from reader.text.analysis import analyse
from reader.text.tagger import load_tagger


def read(*paragraphs):
    return analyse(pl.Series(paragraphs, dtype=pl.String), load_tagger("builtin"))


def noted(text, title=None):
    schema = {"subject": pl.UInt32, "title": pl.String, "position": pl.UInt32}
    rows = [(text.names.height if title else None, title, n) for n in range(text.sentences.height)]
    return note_hearst(text, Phrases(text), pl.DataFrame(rows, schema, orient="row").with_columns(document=0))


def hits(*paragraphs, title=None):
    text = read(*paragraphs)
    keys = [*text.names["key"], title]
    return {(keys[name], label, pattern) for name, label, pattern, _ in noted(text, title).rows()}


EXAMPLES = [
    ("X such as Y", "We saw birds such as herons, storks and the osprey.", "bird", "heron stork osprey"),
    ("X such as Y", "They toured cities in the south, such as Seville.", "city", "Seville"),
    ("X such as Y", "They sell metals (such as zinc or tin) abroad.", "metal", "zinc tin"),
    ("X such as Y", "In ports such as Genoa, merchants grew rich.", "port", "Genoa"),
    ("X including Y", "He spoke several languages, including Welsh.", "language", "Welsh"),
    ("X especially Y", "It feeds on insects, especially beetles.", "insect", "beetle"),
    ("Y and other X", "It hunts voles, rats, and many other rodents.", "rodent", "vole rat"),
    ("Y and other X", "In Spain, olives and other crops are dear.", "crop", "olive"),
    ("Y or other X", "She plays the oboe or other instruments.", "instrument", "oboe"),
    ("such X as Y", "He admired such poets as Keats.", "poet", "Keats"),
    ("X like Y", "They visited countries like Peru.", "country", "Peru"),
    ("X e.g. Y", "It needs metals (e.g. copper) to work.", "metal", "copper"),
    (
        "X include Y",
        "Sharks that harm swimmers are rare. Sharks near beaches include the mako.",
        "shark",
        "mako",
    ),
    ("X: Y", "It has two rivers: the Avon and the Frome.", "river", "Avon Frome"),
    ("Y is a X", "Turku (Swedish: Åbo) is a city in Finland.", "city", "Turku"),
    ("Y is a X", "The cougar or puma is a species of cat.", "cat", "cougar puma"),
    ("Y is a X", "Salem, Oregon is a city.", "city", "Salem"),
    ("Y is one of the X", "The Volga is one of the longest rivers.", "river", "Volga"),
    ("Y is the X", "Lima is the capital of Peru.", "capital", "Lima"),
    ("Y are X", "We know that otters and badgers are mammals.", "mammal", "otter badger"),
    ("the X is Y", "The capital of Peru is Lima.", "capital", "Lima"),
    ("Y, a X", "He lived in a town in Kent, a county near the sea.", "county", "Kent"),
    ("Y, the X", "He moved to Quito, the capital of Ecuador.", "capital", "Quito"),
    ("the X, Y,", "Its capital, Accra, lies on the coast.", "capital", "Accra"),
    ("X Y", "They crossed the river Avon at dawn.", "river", "Avon"),
    ("the X of Y", "They sacked the city of Troy.", "city", "Troy"),
    ("X called Y", "They founded a company called Zenith.", "company", "Zenith"),
]


@pytest.mark.parametrize(("pattern", "sentence", "label", "names"), EXAMPLES)
def test_a_pattern_finds_its_instances_and_no_others(pattern, sentence, label, names):
    single = {hit for hit in hits(sentence) if " and " not in hit[0]}
    assert single == {(name, label, pattern) for name in names.split()}


def test_every_pattern_has_a_reliability():
    by_title = {"definition", "it is a X", "the X, on Y's page"}
    assert {pattern for pattern, *_ in EXAMPLES} | by_title == set(RELIABILITY)


@pytest.mark.parametrize(
    "sentence",
    [
        "The economy of France is a large market.",
        "Pluto is not a planet.",
        "Pluto is no longer a planet.",
        "This town is a port.",
        "In Paris, a man was arrested.",
        "He feared events such as the loss of his ship.",
        "They met in Rome. A city fell.",
    ],
)
def test_what_only_looks_like_a_pattern_gives_nothing(sentence):
    assert {hit for hit in hits(sentence) if hit[2] != "the X of Y"} == set()


def test_a_name_is_taken_whole():
    assert hits("The University of Texas is a university.") == {
        ("University of Texas", "university", "Y is a X")
    }
    assert hits("Trinidad and Tobago is a country.") == {("Trinidad and Tobago", "country", "Y is a X")}


def test_a_list_offers_both_readings_of_and():
    names = {name for name, _, _ in hits("He saw countries such as Trinidad and Tobago, Cuba and Haiti.")}
    assert names >= {"Trinidad and Tobago", "Cuba", "Haiti"}


def test_coordinated_labels_each_count():
    assert {label for _, label, _ in hits("Hull is a city and port in England.")} == {"city", "port"}


def test_the_opening_sentences_describe_the_title():
    found = hits(
        "Tim Hale",
        "Timothy John Hale (born 1950) is a Canadian former professional hockey player.",
        "He is a painter.",
        title="Tim Hale",
    )
    assert {(label.split()[-1], pattern) for name, label, pattern in found if name == "Tim Hale"} == {
        ("player", "definition"),
        ("painter", "it is a X"),
    }


def test_a_sentence_in_capitals_reads_like_any_other():
    found = hits(
        "THEY SHIP TO COUNTRIES SUCH AS FRANCE, JAPAN AND PERU.", "We Toured Cities Such As Lyon And Graz."
    )
    wanted = {
        ("France", "country"),
        ("Japan", "country"),
        ("Peru", "country"),
        ("Lyon", "city"),
        ("Graz", "city"),
    }
    assert wanted <= {hit[:2] for hit in found}


def test_an_opening_sentence_about_something_else_is_no_definition():
    found = hits("Spain, officially the Kingdom of Spain, is a country.", title="Geography of Spain")
    assert "Geography of Spain" not in {name for name, _, _ in found}
    found = hits("Spain is a country. It is a monarchy.", title="Economy of Spain")
    assert found == {("Spain", "country", "Y is a X")}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She joined the World Health Organization (WHO).", [("World Health Organization", "WHO")]),
        ('He saw a cougar, also known as the "puma".', [("cougar", "puma")]),
        ("He lives in Boston (USA).", []),
        ("Use the law of cosines, also called the cosine rule.", []),
    ],
)
def test_aliases(sentence, expected):
    text = read(sentence)
    keys = text.names["key"]
    assert [(keys[name], keys[alias]) for name, alias, _, _ in note_aliases(text).rows()] == expected


WORDS = (
    "such as , and or other ( ) is are a the one of cats Paris large 's \" . : including called known also "
    "It species like include city which among best"
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join), max_size=3))
def test_any_text_gives_hits_within_its_own_sentences(paragraphs):
    text = read(*paragraphs)
    found, aliases = noted(text, "Paris"), note_aliases(text)
    assert (found.schema, aliases.schema) == (HEARST, ALIASES)
    mentioned = set(text.mentions.select("name", "sentence").rows())
    own = found.filter(pl.col("name") < text.names.height)
    assert (
        set(own.select("name", "sentence").rows() + aliases.select("alias", "sentence").rows()) <= mentioned
    )
