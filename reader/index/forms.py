"""The ways of writing names that one shard has met, in running text, titles and markup."""

import numpy as np
import polars as pl

from ontology.arrays import number
from ontology.hashing import hash_texts
from reader.text.forms import forms_of

_COLUMNS = ["key", "spelling", "case_known", "common_key"]


class Forms:
    def __init__(self, in_text: pl.DataFrame) -> None:
        self._parts = [in_text.select(_COLUMNS)]

    def add(self, texts: pl.Series) -> pl.Series:
        """The row of each text's form, or null where it is no name."""
        distinct = texts.drop_nulls().unique(maintain_order=True)
        found = forms_of(distinct).select(*_COLUMNS, text=distinct).drop_nulls("key")
        found = found.with_row_index("name", offset=sum(part.height for part in self._parts))
        self._parts.append(found.select(_COLUMNS))
        rows = found.select("text", "name")
        return texts.to_frame("text").join(rows, on="text", how="left", maintain_order="left")["name"]

    def tables(self) -> dict[str, pl.DataFrame]:
        """`keys`, and `forms`, whose `key` and `common_key` are rows of `keys`.

        A `common_key` is null unless the case is in doubt, and a `spelling` where it equals the key.
        """
        forms = pl.concat(self._parts, rechunk=True)
        doubtful = (~forms["case_known"] & forms["common_key"].is_not_null()).arg_true()
        keys = pl.concat([forms["key"], forms["common_key"].gather(doubtful)], rechunk=True)
        rows, examples = number(hash_texts(keys))
        rows = rows.astype(np.uint32)
        common = pl.repeat(None, forms.height, dtype=pl.UInt32, eager=True).scatter(
            doubtful, rows[forms.height :]
        )
        spelling = pl.when(pl.col.spelling != pl.col.key).then("spelling")
        return {
            "keys": pl.DataFrame({"key": keys.gather(examples)}),
            "forms": forms.select("case_known", spelling, key=rows[: forms.height], common_key=common),
        }
