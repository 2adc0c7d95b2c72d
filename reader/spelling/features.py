"""What the spelling source sees: how a name begins and ends, and one name within another."""

import numpy as np
import polars as pl

from ontology.features import NOWHERE, ONCE, Arguments, Features, FeatureSource
from ontology.identity import FORM

AFFIX_LETTERS = 4  # enough for "-itis" and "-ology", and to tell "Alba-" from "Alge-"
CHANGED_LETTERS = 2  # at the end of a name, when a word is formed from it: "Italy", "Italian"

_PAIR_WORDING = pl.format(
    "{} {} {}",
    FORM.str.head(len("_1")),
    pl.col("overlap").replace({"start": "begins with", "end": "ends with", "stem": "is formed from"}),
    FORM.str.tail(len("_2")),
)


class SpellingFeatures(FeatureSource):
    name = "spelling"
    quotes_passages = False

    def name_features(self) -> dict[str, Features]:
        usable = np.flatnonzero(self.names.usable)
        table = pl.DataFrame(
            {"item": usable, "key": self.names.keys.gather(usable), "proper": self.names.proper[usable]}
        )
        words = pl.col("key").str.split(" ")
        phrases, single = (table.filter((words.list.len() > 1) == wanted) for wanted in (True, False))
        case = pl.when("proper").then(pl.lit("A…")).otherwise(pl.lit("…"))
        rows = pl.concat(
            [
                phrases.select("item", form="… " + words.list.last()),
                phrases.select("item", form=words.list.first() + " …"),
                single.filter(pl.col("key").str.len_chars() > AFFIX_LETTERS + 1).select(
                    "item", form=case + pl.col("key").str.tail(AFFIX_LETTERS)
                ),
            ]
        )
        shared = rows.filter(FORM.is_duplicated()).with_columns(ONCE, NOWHERE)
        return {"affixes": Features.of_parts(shared).merged()}

    def pair_features(self, arguments: Arguments) -> dict[str, Features]:
        """One name within another ("Boston Celtics"), or a word that begins alike ("Albanian lek")."""
        names = arguments.names
        table = pl.DataFrame({"name": names.astype(np.uint32), "key": self.names.keys.gather(names)})
        table = table.with_columns(pl.col("key").str.to_lowercase())
        words = table.with_columns(stem=pl.col("key").str.split(" ")).explode("stem")
        words = words.with_columns(pl.col("stem").str.head(AFFIX_LETTERS)).unique(maintain_order=True)
        table = table.with_columns(stem=pl.col("key").str.head(AFFIX_LETTERS))
        whole, part = pl.col("key"), pl.col("key_second")
        overlap = (
            pl.when(whole.str.starts_with(part + " "))
            .then(pl.lit("start"))
            .when(whole.str.ends_with(" " + part))
            .then(pl.lit("end"))
            .when(
                whole.str.starts_with(part.str.head(-CHANGED_LETTERS))
                & (part.str.len_chars() > AFFIX_LETTERS)
            )
            .then(pl.lit("stem"))
        )
        rows = words.join(table, on="stem", suffix="_second", maintain_order="left_right").filter(
            whole != part
        )
        rows = rows.select(first="name", second="name_second", form=pl.lit("_1 _2"), overlap=overlap)
        return {
            "shared words": Features.of_parts(rows.drop_nulls().with_columns(ONCE, NOWHERE), _PAIR_WORDING)
        }
