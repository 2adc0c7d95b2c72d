"""The spaCy pipeline component "macroreader". spaCy finds it by the package's entry point."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans, minibatch


@Language.factory("macroreader", assigns=["doc.ents"])
def make_component(nlp: Language, name: str, run: str) -> "Annotator":
    return Annotator(run)


class Annotator:
    """Its entities replace those of earlier components only where the two overlap."""

    def __init__(self, run: str) -> None:
        from reader.annotation.current import current_reader  # every spaCy program loads this module

        self._reader = current_reader(run)
        _declare_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        from reader.annotation.batches import annotate_texts

        _declare_extensions()  # this may be another process
        for batch in minibatch(docs, batch_size):
            annotations = annotate_texts(self._reader, [doc.text for doc in batch])
            yield from map(_marked, batch, annotations)


def _declare_extensions() -> None:
    for kind, name in ((Span, "confidence"), (Doc, "relations")):
        if not kind.has_extension(name):
            kind.set_extension(name, default=None)


def _marked(doc: Doc, annotation: dict) -> Doc:
    """spaCy cannot mark part of a token, so such an entity grows to whole tokens."""
    found = [
        doc.char_span(own["start"], own["end"], own["category"], kb_id=own["name"], alignment_mode="expand")
        for own in annotation["entities"]
    ]
    spans = filter_spans(span for span in found if span)
    taken = {token.i for span in spans for token in span}
    doc.set_ents(spans + [old for old in doc.ents if taken.isdisjoint(range(old.start, old.end))])
    positions = {(span.start, span.end): position for position, span in enumerate(doc.ents)}
    at = [positions.get((span.start, span.end)) if span else None for span in found]
    for span, entity in zip(found, annotation["entities"], strict=True):
        if span:
            span._.confidence = entity["confidence"]
    moved = (own | {side: at[own[side]] for side in ("subject", "object")} for own in annotation["relations"])
    doc._.relations = [own for own in moved if None not in own.values()]
    return doc
