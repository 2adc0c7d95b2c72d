"""Reads relations: a link whose path the run has found to state one, between mentions of the right types."""

from typing import Any

import numpy as np
import polars as pl
from scipy.special import expit

from ontology.agreement import BELIEF
from ontology.arrays import Flags
from ontology.facts import FACT
from ontology.identity import FORM, turned
from ontology.links import Attachment, Reference
from ontology.values import KEY_FORMS, TEXT
from reader.learn.settings import HIGHEST_PRECISION
from reader.micro import settings
from reader.micro.arguments import arguments_of
from reader.micro.classes import Classes
from reader.micro.documents import Documents
from reader.micro.known import DENIED, Known
from reader.micro.mentions import Mentions
from reader.micro.weights import Weights

SIDES = ("subject", "object")
_CORE = ("core", "is_turned")
_RELATIONS = pl.Schema(
    {
        "predicate": pl.String(),
        **dict.fromkeys(("subject_class", "object_class"), pl.Int64()),  # 0 for a value
        "value_type": pl.String(),
        **dict.fromkeys(("functional", "symmetric"), pl.Boolean()),
    }
)


class RelationReader:
    def __init__(self, paths: pl.DataFrame, known: Known, classes: Classes, weights: Weights) -> None:
        self._classes, self._weights = classes, weights
        self._cores = paths.filter(pl.col("feature").is_null()).drop("feature")
        judged = paths.drop_nulls("feature").join(known.patterns, on=["predicate", "feature"], how="left")
        probability = pl.coalesce(pl.col("accepted") * HIGHEST_PRECISION, "probability")
        self._paths = judged.select("predicate", "feature", *_CORE, own=probability)
        self._facts = known.facts.filter(pl.col("object") != "").unique(FACT, keep="last")
        relations = classes.ontology.relations.values()
        number = {name: number for number, name in enumerate(classes.names)}
        self._relations = pl.DataFrame(
            [
                (
                    own.name,
                    number[own.domain],
                    number.get(own.range, 0),
                    own.value_type,
                    own.functional,
                    own.symmetric,
                )
                for own in relations
            ],
            _RELATIONS,
            orient="row",
        )

    def read(self, documents: Documents, mentions: Mentions) -> pl.DataFrame:
        """`predicate` and `confidence`, and for both SIDES the `start`, `end`, `category` and `name`."""
        readings = self._typed(self._links(documents, mentions), mentions)
        readings = readings.join(
            self._facts,
            left_on=["predicate", "subject_key", "object_key"],
            right_on=FACT,
            how="left",
            maintain_order="left",
        )
        readings = readings.filter(pl.col("standing").ne_missing(DENIED))
        terms = {column.name: column.to_numpy() for column in readings.select(**_TERMS)}
        readings = readings.with_columns(confidence=expit(self._weights.of_relations(terms, readings)))
        return _consistent(readings.filter(pl.col("confidence") >= settings.LEAST_RELATION))

    def _links(self, documents: Documents, mentions: Mentions) -> pl.DataFrame:
        """Those with a known path, once for each relation that it may state and whose types may fit."""
        parse = documents.parse
        arcs, *forms = parse.arcs()
        path, paths = parse.paths(arcs)
        paths = (
            paths.rename({"text": "form"})
            .with_row_index("path")
            .join(self._cores, on="core", maintain_order="left_right")
        )
        paths = paths.with_columns(feature=pl.when("is_turned").then(turned(FORM)).otherwise(FORM))
        paths = paths.join(
            self._paths, on=["predicate", "feature", *_CORE], how="left", maintain_order="left"
        )
        paths = paths.with_columns(probability=pl.coalesce("own", "probability")).filter(
            pl.col("probability") >= settings.LEAST_PATH
        )
        links = pl.DataFrame(
            {
                "path": path.astype(np.uint32),
                "attachment": arcs.attachment,
                "reference": parse.reference(arcs),
            }
        ).with_row_index("arc")
        ends = (
            arguments_of(documents, mentions, constituents, is_inner).hstack(
                parse.references.forms[form].select("is_value", value="key")
            )
            for constituents, is_inner, form in zip(
                (arcs.first, arcs.second), (np.zeros(len(path), bool), arcs.inner >= 0), forms, strict=True
            )
        )
        arguments = pl.concat(ends)
        links = links.join(paths, on="path", maintain_order="left_right")
        links = links.join(self._relations, on="predicate", maintain_order="left")
        arc, is_turned = links["arc"].to_numpy(), links["is_turned"].to_numpy()
        rows = [arc + len(path) * is_second for is_second in (is_turned, ~is_turned)]
        may_fit, mention = self._may_fit(mentions), arguments["mention"].to_numpy()
        is_anchor, fits = links["is_anchor"].to_numpy().astype(np.intp), np.ones(links.height, bool)
        for side, row in zip(SIDES, rows, strict=True):
            wanted = links[f"{side}_class"].to_numpy()
            fits &= (wanted == 0) | may_fit[is_anchor, mention[row], wanted]
        sides = (
            arguments[row[fits]].select(pl.all().name.prefix(f"{side}_"))
            for side, row in zip(SIDES, rows, strict=True)
        )
        links = pl.concat([links.filter(fits), *sides], how="horizontal")
        return links.with_columns(document=documents.text.document[links["object_start"].to_numpy()])

    def _may_fit(self, mentions: Mentions) -> Flags:
        """Whether each mention, and then none, may be in each class: without a label, and beside one.

        A label speaks for its arguments, if they are not clearly of other categories.
        """
        shares = np.vstack([mentions.shares, np.zeros(len(self._classes), np.float32)])
        own = shares @ self._classes.below.T
        rivals, is_likely = shares[:, 1:].sum(axis=1, keepdims=True) - own, own >= settings.LEAST_ARGUMENT
        return np.stack([is_likely, is_likely | ((own > 0) & (rivals < 1 - settings.LEAST_ARGUMENT))])

    def _typed(self, links: pl.DataFrame, mentions: Mentions) -> pl.DataFrame:
        """With the likeliest `category` of each side's type, and the share of its `rivals`."""
        kind, value = pl.col("value_type"), pl.col("object_value")
        fits = pl.any_horizontal(
            kind == TEXT,
            *(
                (kind == name) & pl.col("object_is_value") & value.str.contains(form)
                for name, form in KEY_FORMS.items()
            ),
        )
        has_object = (
            pl.when(kind.is_null())
            .then(pl.col("object_mention") >= 0)
            .otherwise(fits & (pl.col("object_start") >= 0))
        )
        links = links.filter(pl.col("subject_mention") >= 0, has_object)
        for side in SIDES:
            is_value = links["value_type"].is_not_null() & (side == "object")
            row = np.where(is_value, 0, links[f"{side}_mention"].to_numpy())
            shares = mentions.shares[row]
            wanted = shares * self._classes.below[links[f"{side}_class"].to_numpy()]
            own = mentions.names(row).with_columns(
                category=self._classes.names.gather(wanted.argmax(axis=1)),
                rivals=shares[:, 1:].sum(axis=1) - wanted.sum(axis=1),
                confidence=mentions.confidence[row],
                presence=mentions.presence[row],
                thing=mentions.thing[row],
                start=mentions.spans.start[row],
                end=mentions.spans.end[row],
            )
            as_value: dict[str, Any] = {
                "key": value,
                "name": value,
                "category": kind,
                "rivals": 0,
                "confidence": 1,
                "presence": 1,
                "thing": -1,
                "start": "object_start",
                "end": "object_end",
            }
            links = links.with_columns(
                pl.when(is_value).then(as_value[column.name]).otherwise(column).alias(f"{side}_{column.name}")
                for column in own
            )
        return links.filter(pl.col("subject_thing") != pl.col("object_thing"))


def _log(column: pl.Expr) -> pl.Expr:
    return column.clip(settings.LEAST_SHARE).log()


_THINGS = "predicate", "document", "subject_thing", "object_name"
_TERMS = {
    "relation": pl.col("probability").is_not_null(),
    "path": _log(pl.col("probability")),
    "path, where any link will often do": -_log(pl.col("probability")) * pl.col("usual"),
    "familiar pairs": pl.col("familiarity"),
    "rival types": _log(1 - pl.col("subject_rivals")) + _log(1 - pl.col("object_rivals")),
    "mentions": _log(pl.col("subject_presence")) + _log(pl.col("object_presence")),
    "believed": pl.col("standing").eq_missing(BELIEF),
    "restated": pl.col("arc").n_unique().over(_THINGS).log(),
    "other partners": pl.col("object_name").n_unique().over(_THINGS[:-1]).log() * pl.col("functional"),
    "other relations": pl.col("predicate").n_unique().over("arc").log(),
    "definition": pl.col("reference") == Reference.DEFINED,
    "distant": pl.col("attachment").is_in([Attachment.SECOND, Attachment.DISTANT]),
    "loose": pl.col("attachment") == Attachment.LOOSE,
}


def _consistent(readings: pl.DataFrame) -> pl.DataFrame:
    """The likeliest reading of each two mentions, and of a functional relation only its likeliest object."""
    readings = readings.sort("confidence", descending=True, maintain_order=True)
    starts = [pl.col(f"{side}_start") for side in SIDES]
    in_order = [
        pl.when("symmetric").then(end(starts)).otherwise(own).alias(side)
        for end, own, side in zip((pl.min_horizontal, pl.max_horizontal), starts, SIDES, strict=True)
    ]
    name = pl.col("object_name")
    best = name.first().over("predicate", "subject_thing")
    agrees = (name == best) | (
        pl.col("value_type").is_not_null()
        & (name.str.starts_with(best + "-") | best.str.starts_with(name + "-"))
    )
    return readings.filter(
        pl.struct("predicate", *in_order).is_first_distinct(), ~pl.col("functional") | agrees
    )
