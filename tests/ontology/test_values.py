import calendar
import random
import re

import polars as pl
import pytest

from ontology.errors import InputError
from ontology.values import KEY_FORMS, value_key
from ontology.yaml_format import from_yaml, to_yaml
from reader.text.values import values_in

WRITTEN = [
    ("date", "14 March 1879", "1879-03-14"),
    ("date", "March 14, 1879", "1879-03-14"),
    ("date", "14th of March, 1879", "1879-03-14"),
    ("date", "Sept. 14, 1879", "1879-09-14"),
    ("date", "1879-03-14", "1879-03-14"),
    ("date", "14.03.1879", "1879-03-14"),
    ("date", "3/14/1879", "1879-03-14"),
    ("date", "March 1879", "1879-03"),
    ("date", "1879", "1879"),
    ("date", "AD 69", "0069"),
    ("date", "15 March 44 BC", "-0043-03-15"),
    ("number", "1 200 000", "1200000"),
    ("number", "3.5 million", "3500000"),
    ("number", "1,200", "1200"),
    ("number", "0.50", "0.5"),
    ("number", "twelve", "12"),
    ("quantity", "$2bn", "2000000000 $"),
    ("quantity", "US$2 billion", "2000000000 $"),
    ("quantity", "2 billion dollars", "2000000000 $"),
    ("quantity", "£5m", "5000000 £"),
    ("quantity", "5m", "5 m"),
    ("quantity", "5 mW", "5 mW"),
    ("quantity", "5 MW", "5 MW"),
    ("quantity", "5 mM", "5 mM"),
    ("quantity", "5 KM", "5 km"),
    ("quantity", "45 minutes", "45 min"),
    ("quantity", "12 square miles", "12 mi²"),
    ("quantity", "40%", "40 %"),
]


@pytest.mark.parametrize(("kind", "text", "key"), WRITTEN)
def test_a_value_has_one_key_whether_typed_or_found(kind, text, key):
    assert value_key(kind, text) == value_key(kind, key) == key
    assert re.match(KEY_FORMS[kind], key)
    assert values_in(pl.Series([f"it was {text}, they say"]))["key"].to_list() == [key]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("date", "30 February 1900"),
        ("date", "3/4/1879"),
        ("date", "soon"),
        ("number", "45 min"),
        ("number", "1,20"),
        ("quantity", "45"),
        ("quantity", "45 apples"),
    ],
)
def test_what_is_no_such_value(kind, text):
    assert value_key(kind, text) is None


def test_every_day_reads_alike_in_every_spelling():
    chance = random.Random(0)
    for _ in range(300):
        year, month = chance.randint(1000, 2099), chance.randint(1, 12)
        day, name = chance.randint(1, calendar.monthrange(year, month)[1]), calendar.month_name[month]
        spellings = f"{day} {name} {year}", f"{name.upper()} {day}, {year}", f"{year}/{month}/{day}"
        assert {value_key("date", text) for text in spellings} == {f"{year}-{month:02}-{day:02}"}


def ontology(relation, categories="person: {}"):
    return from_yaml(f"categories: {{{categories}}}\nrelations: {{born: {{domain: person, {relation}}}}}")


def test_a_range_may_be_a_value_type_but_a_category_wins():
    dated = ontology("range: Date, seeds: [[Ann, 1 May 1900]]")
    assert dated.relations["born"].value_type == "date" and from_yaml(to_yaml(dated)) == dated
    assert ontology("range: date", "person: {}, date: {}").relations["born"].value_type is None


@pytest.mark.parametrize(
    ("relation", "message"),
    [
        ("range: date, seeds: [[Ann, in spring]]", "'in spring' is not a date. Write it like 14 March 1879"),
        ("range: dat", "Did you mean 'date'"),
        ("range: date, symmetric: true", "a value cannot be a subject"),
    ],
)
def test_mistakes_about_values(relation, message):
    with pytest.raises(InputError, match=message):
        ontology(relation)
