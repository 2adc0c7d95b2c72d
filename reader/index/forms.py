"""The ways of writing names that one shard has met, in running text, titles and markup."""

import polars as pl

from reader.index.hashing import hash_texts
from reader.text.names import forms_of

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
        return texts.to_frame("text").join(found, on="text", how="left", maintain_order="left")["name"]

    def table(self) -> pl.DataFrame:
        forms = pl.concat(self._parts, rechunk=True)
        forms = forms.with_columns(common_key=pl.when(~pl.col.case_known).then("common_key"))
        return forms.with_columns(
            hash=hash_texts(forms["key"]),
            common_hash=pl.when(pl.col.common_key.is_not_null()).then(hash_texts(forms["common_key"])),
        )
