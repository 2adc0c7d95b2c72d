"""The contexts that are noted, on sentences tagged by hand so that no tagger is involved."""

import polars as pl

from cbl.notes import note_contexts, note_pairs


def noted(*sentences, subject=None):
    """A sentence is word/TAG tokens. Each proper noun is a name. Gives the names' and the pairs' contexts."""
    tokens = pl.DataFrame(
        [(*token.split("/"), number) for number, text in enumerate(sentences) for token in text.split()],
        {"text": pl.String, "tag": pl.String, "sentence": pl.UInt32},
        orient="row",
    ).with_row_index("word")
    tokens = tokens.with_columns(pl.col("tag").cast(pl.Enum(sorted(set(tokens["tag"])))))
    names = [*tokens["text"], subject]
    mentions = tokens.filter(tag="NNP").select(
        "sentence", start="word", end=pl.col("word") + 1, name="word", proper=True, role=pl.lit("phrase")
    )
    subjects = pl.DataFrame({"position": range(len(sentences))}).with_columns(
        subject=pl.lit(subject and len(names) - 1, pl.UInt32)
    )
    contexts, context_texts = note_contexts(tokens["text"], tokens, mentions)
    pairs, pair_texts = note_pairs(tokens["text"], tokens, mentions, subjects)
    return (
        {(names[mentions["name"][row]], context_texts[at]) for row, at in contexts.rows()},
        {(names[a], pair_texts[at], names[b]) for a, b, at in pairs["first", "second", "context"].rows()},
    )


def test_a_context_reaches_the_nearest_content_word_on_each_side():
    contexts, _ = noted("The/DT Mayor/NN of/IN Lyon/NNP has/VBZ resigned/VBN ./.")
    assert contexts == {("Lyon", "mayor of _"), ("Lyon", "_ has resigned"), ("Lyon", "of _ has")}


def test_hearst_phrases_and_numbers():
    contexts, _ = noted("cities/NNS such/JJ as/IN Lyon/NNP", "born/VBN 1901/CD in/IN Nice/NNP")
    assert {("Lyon", "cities such as _"), ("Nice", "born <number> in _")} <= contexts


def test_no_context_crosses_a_sentence_or_a_bracket_or_is_only_a_list():
    contexts, pairs = noted("visit/VB (/-LRB- Lyon/NNP", "Nice/NNP and/CC Metz/NNP")
    assert {text for _, text in contexts} == {"( _ <edge>", "<edge> _ and", "and _ <edge>"}
    assert [(first, second) for first, _, second in pairs] == [("Nice", "Metz")]


def test_a_pair_has_up_to_five_tokens_between():
    five = "Rome/NNP is/VBZ the/DT old/JJ capital/NN of/IN Italy/NNP"
    assert noted(five)[1] == {("Rome", "_1 is the old capital of _2", "Italy")}
    assert noted(five.replace("old/JJ", "very/RB old/JJ"))[1] == set()


def test_a_pair_with_no_content_word_keeps_the_word_before_it():
    assert noted("in/IN Lyon/NNP ,/, France/NNP")[1] == {("Lyon", "in _1 , _2", "France")}


def test_a_documents_subject_pairs_with_the_names_of_its_opening():
    sentence = "Its/PRP$ capital/NN is/VBZ Lima/NNP"
    assert ("Peru", "[_1] capital is _2", "Lima") in noted(sentence, subject="Peru")[1]
    assert noted(*["It/PRP rains/VBZ"] * 20, sentence, subject="Peru")[1] == set()
