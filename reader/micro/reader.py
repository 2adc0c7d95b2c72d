"""The micro-reader at work: from texts to their annotations."""

import numpy as np
import polars as pl

from ontology.model import Ontology
from reader.micro import settings
from reader.micro.classes import Classes
from reader.micro.documents import Documents
from reader.micro.known import Known, Members
from reader.micro.mentions import Mentions
from reader.micro.model import Model
from reader.micro.relations import SIDES, RelationReader
from reader.micro.weights import Weights

_ENTITY = ("start", "end", "category", "name", "confidence")
_RELATION = ("predicate", *SIDES, "confidence")
_DECIMALS = 3


class MicroReader:
    def __init__(
        self, ontology: Ontology, model: Model, known: Known, weights: Weights | None = None
    ) -> None:
        """`weights` replace the fitted ones, for fitting."""
        self.classes, self._model, self._weights = Classes(ontology), model, weights or Weights.fitted()
        self._members = Members(known, self.classes)
        self._relations = RelationReader(model.paths, known, self.classes, self._weights)

    def annotate(self, texts: pl.Series, titles: pl.Series) -> pl.DataFrame:
        """The `entities` and the `relations` of each text. No text has a say in those of another."""
        documents = Documents(texts, titles, self._model.vectors)
        mentions = Mentions(documents, self._model, self._members, self.classes, self._weights)
        rows = np.flatnonzero(mentions.confidence >= settings.LEAST_MENTION)
        entities = mentions.names(rows).with_columns(
            **vars(mentions.spans[rows]),
            category=self.classes.names.gather(mentions.category[rows]),
            confidence=mentions.confidence[rows],
            thing=mentions.thing[rows],
        )
        relations = pl.DataFrame(
            schema={
                "predicate": pl.String,
                "subject_start": pl.Int64,
                "object_start": pl.Int64,
                "confidence": pl.Float64,
                "document": pl.Int64,
            }
        )
        if self._model.paths.height:
            entities, relations = _with_arguments(entities, self._relations.read(documents, mentions))
        start, end = (entities[edge].to_numpy() for edge in ("start", "end"))
        document = documents.text.document[start]
        position = np.arange(len(start)) - document.searchsorted(document)
        relations = relations.with_columns(
            **{side: position[start.searchsorted(relations[f"{side}_start"].to_numpy())] for side in SIDES}
        )
        entities = entities.with_columns(
            document=document, start=documents.start[start], end=documents.end[end - 1]
        )
        return pl.DataFrame(
            {
                "entities": _by_document(entities, _ENTITY, len(texts)),
                "relations": _by_document(relations.sort(*SIDES, "predicate"), _RELATION, len(texts)),
            }
        )


def _with_arguments(entities: pl.DataFrame, relations: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A statement types its arguments. A thing's likeliest one gives all its mentions their category."""
    columns = ("start", "end", "category", "name", "thing")
    arguments = pl.concat(
        relations.select(
            *(pl.col(f"{side}_{name}").alias(name) for name in columns),
            "confidence",
            own=f"{side}_confidence",
            presence=f"{side}_presence",
        )
        for side in SIDES
    ).sort("confidence", descending=True, maintain_order=True)
    is_value, own = pl.col("thing") < 0, pl.col("own")
    arguments = arguments.with_columns(
        confidence=pl.when(is_value)
        .then("confidence")
        .otherwise(own * pl.max_horizontal(pl.col("confidence") / pl.col("presence"), 1))
    )
    every = pl.concat([arguments, entities], how="diagonal_relaxed")
    every = every.with_columns(
        pl.when(is_value).then("category").otherwise(pl.col("category").first().over("thing"))
    )
    # A value may lie within a name, as a year does, or be one.
    every = every.sort("start", is_value, maintain_order=True).filter(pl.col("start").is_first_distinct())
    every = every.filter(
        ~is_value
        | (
            (pl.col("start") >= pl.col("end").cum_max().shift(fill_value=0))
            & (pl.col("end") <= pl.col("start").shift(-1)).fill_null(True)
        )
    )
    for side in SIDES:
        relations = relations.join(
            every,
            left_on=[f"{side}_start", f"{side}_category"],
            right_on=["start", "category"],
            how="semi",
            maintain_order="left",
        )
    return every, relations


def _by_document(rows: pl.DataFrame, columns: tuple[str, ...], documents: int) -> pl.Series:
    rows = rows.with_columns(
        pl.col("confidence").cast(pl.Float64).round(_DECIMALS), pl.col("document").cast(pl.Int64)
    )
    lists = rows.group_by("document", maintain_order=True).agg(rows=pl.struct(columns))
    every = pl.select(document=pl.int_range(documents)).join(
        lists, on="document", how="left", maintain_order="left"
    )
    return every["rows"].fill_null([])
