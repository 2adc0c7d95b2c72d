import polars as pl

from reader.text.stems import stems


def test_a_past_form_is_not_the_stem_of_another_verb():
    founded, founding, found, finds = stems(pl.Series(["founded", "founding", "found", "finds"]))
    assert founded == founding != found == finds
