import sys

import numpy as np
import polars as pl
import pytest

from ontology.errors import InputError
from reader.text.analysis import analyse
from reader.text.network import MODEL_FILE, WindowTagger
from reader.text.tagger import load_tagger
from reader.text.tags import TAGS
from reader.text.tokens import tokenise
from reader.text.training import train


def tags_of(text, tagger):
    return " ".join(analyse(pl.Series([text]), tagger).tokens["tag"])


def test_the_builtin_tagger_uses_context_and_guesses_new_words():
    tagger = load_tagger("builtin")
    assert tags_of("They will record the record.", tagger) == "PRP MD VB DT NN ."
    assert tags_of("The blickets glorped snarfously in Zorbia.", tagger) == "DT NNS VBD RB IN NNP ."


def test_the_model_is_small():
    assert MODEL_FILE.stat().st_size < 5_000_000


def test_training_learns_from_context_and_survives_saving(tmp_path):
    tokens, _ = tokenise(pl.Series(["we fish", "the fish"] * 3000))
    tags = np.array([TAGS.index(tag) for tag in ["PRP", "VBP", "DT", "NN"] * 3000], np.uint8)
    train(tokens, tags, 10, lambda epoch, right: None).save(tmp_path / "model.npz")
    assert (WindowTagger.load(tmp_path / "model.npz").tag(tokens) == tags).all()


@pytest.mark.parametrize("name", ["nltk", "spacy", "spacy:"])
def test_an_unknown_tagger_is_refused(name):
    with pytest.raises(InputError, match="spacy:MODEL"):
        load_tagger(name)


def test_missing_spacy_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(InputError, match=r"pip install .*\[spacy\]"):
        load_tagger("spacy:anything")


@pytest.mark.parametrize(("model", "remedy"), [("no_such_model", "spacy download"), ("blank:en", "Penn")])
def test_an_unusable_model_is_refused(model, remedy):
    pytest.importorskip("spacy")
    with pytest.raises(InputError, match=remedy):
        load_tagger(f"spacy:{model}")


def test_a_spacy_pipeline_tags_our_tokens(tmp_path):
    pipeline = pytest.importorskip("spacy").blank("en")
    ruler = pipeline.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"TAG": "NN"})
    for word, tag in {"Zoë": "NNP", "'s": "POS", "known": "VBN", "sank": "VBD", ".": "."}.items():
        ruler.add([[{"ORTH": word}]], {"TAG": tag})
    pipeline.to_disk(tmp_path)
    text = analyse(pl.Series(["", "é", "Zoë's  well-known boat sank."]), load_tagger(f"spacy:{tmp_path}"))
    assert " ".join(text.tokens["tag"]) == "NN NNP POS JJ NN VBD ."
    assert text.names["key"].to_list()[0] == "Zoë"
