"""Which of the things in links the ontology could have a use for, and which of them are the same."""

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, marked, number
from ontology.blocks import blocks, table_blocks
from ontology.links import LINK_FORMS, Links
from ontology.model import Ontology
from ontology.spilling import Spool, spilled
from ontology.values import TEXT
from reader.learn.names import JudgedNames
from reader.text.words import HONORIFICS, MONTHS

_IS_PROPER = pl.col("key").str.contains(r"\p{Lu}")


def link_arguments(
    ontology: Ontology, names: JudgedNames, parts: list[Links]
) -> tuple[list[Ints], pl.DataFrame]:
    """For each part, its forms' rows among the distinct arguments, or -1; and those arguments."""
    found, hashes, kept = Spool(), [], []
    for links in parts:
        is_used, rows = _in_use(links), []
        for own in blocks(links.forms.height):
            forms = pl.concat([LINK_FORMS.to_frame(), links.forms[own]], how="diagonal")
            forms = _resolved(ontology, names, forms.with_row_index("form", own.start).filter(is_used[own]))
            found.add(forms.select("key", "is_value", "proper", "name"))
            hashes.append(forms.select("key", "is_value").hash_rows().to_numpy())
            rows.append(forms["form"].to_numpy())
        kept.append(np.concatenate(rows))
    numbers, examples = number(np.concatenate(hashes))
    arguments: list[Ints] = []
    for links, own_rows, own_numbers in zip(
        parts, kept, np.split(numbers, np.cumsum([*map(len, kept)])), strict=False
    ):
        argument = np.full(links.forms.height + 1, -1, np.int32)
        argument[own_rows] = own_numbers
        # "severe heart failure" is no term, and stands for "heart failure".
        form, head = _heads(links.forms)
        argument[form] = np.where(argument[form] < 0, argument[head], argument[form])
        arguments.append(argument)
    return arguments, spilled(found.joined().filter(marked(len(numbers), examples)))


def _heads(forms: pl.DataFrame) -> list[Ints]:
    """The forms that have a head, and their heads."""
    head = forms.get_column("head", default=pl.Series(dtype=pl.UInt32))
    return [head.is_not_null().arg_true().to_numpy(), head.drop_nulls().to_numpy()]


def _in_use(links: Links) -> Flags:
    is_used = np.zeros(links.forms.height, bool)
    for rows in table_blocks(links.rows):
        is_used[rows["first"]] = is_used[rows["second"]] = True
    form, head = _heads(links.forms)
    is_used[head[is_used[form]]] = True
    return is_used


def _resolved(ontology: Ontology, names: JudgedNames, forms: pl.DataFrame) -> pl.DataFrame:
    """Those that can be arguments, each with its likelier `key`, its `name` and whether it is `proper`."""
    sides = {side for relation in ontology.relations.values() for side in (relation.domain, relation.range)}
    wants_common = TEXT in ontology.value_types or any(
        ontology.categories[side].admits(proper=False) for side in sides & ontology.categories.keys()
    )
    is_wanted = pl.when("is_value").then(bool(ontology.value_types)).otherwise(_IS_PROPER | wants_common)
    forms = forms.with_columns(pl.col("is_value").fill_null(False)).filter(is_wanted)
    own, common = (names.rows(forms[column]) for column in ("key", "common_key"))
    is_common = names.mentions[common] * (common >= 0) > names.mentions[own] * (own >= 0)
    name = np.where(forms["is_value"].to_numpy(), -1, np.where(is_common, common, own))
    forms = forms.with_columns(
        key=pl.when(pl.Series(is_common)).then("common_key").otherwise("key"), name=name
    )
    is_term = pl.Series(names.usable[name] & (name >= 0)) & wants_common
    return forms.with_columns(proper=_IS_PROPER & ~pl.col("is_value")).filter(
        pl.col("is_value")
        | (pl.col("proper") & ~pl.col("key").is_in([*MONTHS, *HONORIFICS]))
        | (is_term & ~pl.col("proper"))
    )
