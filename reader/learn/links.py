"""The links of all sources as one table, between arguments that the ontology could have a use for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import Columns, Flags, Floats, Ints, compacted, counted, marked, mix, number
from ontology.hashing import hash_texts
from ontology.identity import identity, swapped
from ontology.links import LINK_FORMS, MANNERS, Links
from ontology.model import Ontology
from ontology.spilling import spilled
from ontology.values import KEY_FORMS, TEXT
from reader.learn import settings
from reader.learn.names import JudgedNames
from reader.text.words import MONTHS

_MARKS = ("first_mark", "second_mark")


@dataclass(frozen=True)
class Ends(Columns):
    """The two ends of links. A `slot` is twice the rank of a core, plus 1 for the second argument."""

    argument: Ints
    slot: Ints
    mark: Ints


class LinkTable:
    """Arrays with a row for each link. `first` and `second` are rows of `arguments`, and `path` of `paths`.

    An *oriented* path or core is twice its number, plus 1 if the link's second argument is the subject.
    """

    def __init__(self, ontology: Ontology, names: JudgedNames, by_source: Mapping[str, list[Links]]) -> None:
        parts = [links for own in by_source.values() for links in own]
        self._wordings: list[tuple[pl.DataFrame, pl.Expr]] = []
        sources = [name for name, own in by_source.items() for _ in own]
        forms = pl.concat([LINK_FORMS.to_frame(), *(links.forms for links in parts)], how="diagonal")
        firsts = np.cumsum([0, *(links.forms.height for links in parts)])
        is_used = np.zeros(forms.height, bool)
        for links, first in zip(parts, firsts, strict=False):
            for side in "first", "second":
                is_used[first:][links.rows[side].to_numpy()] = True
        argument, self.arguments = _arguments(ontology, names, forms, is_used)
        self.arguments = spilled(self.arguments)
        """key, is_value, proper, and `name` if the index has it."""
        rows: list[pl.DataFrame] = []
        paths: list[pl.DataFrame] = []
        for part, links in enumerate(parts):
            first, second = (
                argument[links.rows[side].to_numpy() + firsts[part]] for side in ("first", "second")
            )
            own = links.rows.with_columns(first=first, second=second)
            is_wanted = _may_be_related(ontology, self.arguments, first, second)
            own = own.filter(is_wanted & (first != second))
            path, examples = _distinct(links.paths, own["path"].to_numpy())
            rows.append(own.with_columns(path=path + sum(table.height for table in paths)))
            kept = spilled(compacted(links.paths[examples]))
            self._wordings.append((kept.drop("core", "label", "other_label", strict=False), links.wording))
            described = kept.select("^(core|label|other_label|form)$").with_row_index("row")
            source = pl.lit(sources[part], pl.Enum(list(by_source)))
            paths.append(described.with_columns(part=pl.lit(part, pl.UInt8), source=source))
        small = dict.fromkeys((*MANNERS, *_MARKS), pl.UInt8)
        table = pl.concat([pl.DataFrame(schema=small), *rows], how="diagonal_relaxed").fill_null(0)
        self.path, self.place = spilled(
            [table["path"].to_numpy().astype(np.int32), table["place"].to_numpy()]
        )
        self.manners = spilled([table[name].to_numpy() for name in MANNERS])
        labels = pl.DataFrame(schema={"label": pl.String, "other_label": pl.String})
        self.paths = spilled(pl.concat([labels, *paths], how="diagonal"))
        """core, form, label, source, and the `part` and `row` that it came from."""
        self.core = spilled(number(self.paths.select("core", "part").hash_rows().to_numpy())[0])
        """Of each path."""
        self.ends = self._ends(table)
        """All the first ends, then all the second."""
        self.first, self.second = np.split(self.ends.argument, 2)

    def _ends(self, table: pl.DataFrame) -> Ends:
        core = self.core[self.path]
        rank = np.argsort(np.argsort(-np.bincount(core), kind="stable"))
        slot = 2 * np.minimum(rank, settings.MOST_SLOTS).astype(np.int32)[core]
        sides = table["first", "second"], (slot, slot + 1), table[_MARKS]
        return Ends(*(spilled(np.append(*own)) for own in sides))

    def some_ends(self, group: Ints, most: int) -> tuple[Ends, Ints]:
        """About so many ends of each group, with their ranks. Which ones depends on their content alone."""
        draw, sizes = self._draws, np.bincount(group)
        rows = np.flatnonzero(np.concatenate([draw * sizes[side] <= most for side in np.split(group, 2)]))
        rows = rows[np.argsort(group[rows] + draw.take(rows, mode="wrap"))]
        return self.ends[rows], counted(np.ones(len(rows), bool), group[rows])

    @cached_property
    def hashes(self) -> np.ndarray:
        """Of each argument."""
        return spilled(hash_texts(self.arguments["key"]))

    @cached_property
    def _draws(self) -> Floats:
        return spilled(
            mix(self.place, self.hashes[self.first], self.hashes[self.second]) / np.iinfo(np.uint64).max
        )

    def numbers(self, keys: pl.Series, value_type: str | None = None) -> Ints:
        """The row of each key among the arguments, or -1."""
        table = self._numbered.filter(pl.col("key").is_in(keys.implode()))
        if value_type != TEXT:
            table = table.filter(is_value=bool(value_type))
        found = keys.to_frame("key").join(
            table.unique("key", keep="first"), on="key", how="left", maintain_order="left"
        )
        return found["row"].cast(pl.Int64).fill_null(-1).to_numpy()

    def are_values(self, value_type: str) -> Flags:
        if value_type == TEXT:
            return np.ones(self.arguments.height, bool)
        fits = pl.when("is_value").then("key").str.contains(KEY_FORMS[value_type]).fill_null(False)
        return self.arguments.select(fits).to_series().to_numpy()

    def named(self, oriented_paths: Ints) -> pl.DataFrame:
        """The identity (`feature`), description (`pattern`) and `source` of each."""
        paths = (
            self.paths[oriented_paths // 2]
            .with_row_index("position")
            .with_columns(turned=oriented_paths % 2 == 1)
        )
        tables = [
            pl.DataFrame(
                schema={
                    "position": pl.UInt32,
                    "source": pl.String,
                    "feature": pl.String,
                    "pattern": pl.String,
                }
            )
        ]
        for (part,), own in paths.group_by("part"):
            parts, wording = self._wordings[part]
            parts = swapped(parts[own["row"]], own["turned"])
            described = parts.select(feature=identity(parts.columns), pattern=wording)
            tables.append(own.select("position", pl.col("source").cast(pl.String)).with_columns(described))
        return pl.concat(tables).sort("position").drop("position")

    @cached_property
    def _numbered(self) -> pl.DataFrame:
        return self.arguments.select("key", "is_value").with_row_index("row")


def _may_be_related(ontology: Ontology, arguments: pl.DataFrame, first: Ints, second: Ints) -> Flags:
    """Whether some relation joins such kinds of argument: common nouns, proper names or values."""
    common, proper, value = 0, 1, 2
    none = value + 1
    kind = np.append(np.where(arguments["is_value"], value, arguments["proper"]), none)

    def kinds(name: str) -> list[int]:
        if category := ontology.categories.get(name):
            return [own for own in (common, proper) if category.admits(proper=own == proper)]
        return [common, proper, value] if name == TEXT else [value]

    is_joined = np.zeros((none + 1, none + 1), bool)
    for relation in ontology.relations.values():
        is_joined[np.ix_(kinds(relation.domain), kinds(relation.range))] = True
    return (is_joined | is_joined.T)[kind[first], kind[second]]


def _distinct(paths: pl.DataFrame, path: Ints) -> tuple[Ints, Ints]:
    """Numbers the paths in use so that equal ones are one: each link's number, and a row for each number."""
    used = np.flatnonzero(marked(paths.height, path))
    numbers, examples = number(paths[used].hash_rows().to_numpy())
    renumbered = np.zeros(paths.height, np.int64)
    renumbered[used] = numbers
    return renumbered[path], used[examples]


def _arguments(
    ontology: Ontology, names: JudgedNames, forms: pl.DataFrame, is_used: Flags
) -> tuple[Ints, pl.DataFrame]:
    """Each form's row among the distinct arguments, or -1 if it can be none; and those arguments."""
    sides = {side for relation in ontology.relations.values() for side in (relation.domain, relation.range)}
    wants_common = TEXT in ontology.value_types or any(
        ontology.categories[side].admits(proper=False) for side in sides & ontology.categories.keys()
    )
    heads = forms["head"].cast(pl.Int64).fill_null(-1).to_numpy()
    is_used |= marked(len(heads) + 1, heads[is_used])[:-1]
    is_proper = pl.col("key").str.contains(r"\p{Lu}")
    is_wanted = pl.when("is_value").then(bool(ontology.value_types)).otherwise(is_proper | wants_common)
    forms = (
        forms.with_columns(pl.col("is_value").fill_null(False))
        .with_row_index("form")
        .filter(is_used, is_wanted)
    )
    own, common = (names.rows(forms[column]) for column in ("key", "common_key"))
    mentions = np.append(names.mentions, 0)
    is_common = mentions[common] > mentions[own]
    name = np.where(forms["is_value"].to_numpy(), -1, np.where(is_common, common, own))
    forms = forms.with_columns(
        key=pl.when(pl.Series(is_common)).then("common_key").otherwise("key"),
        name=name,
    ).with_columns(proper=is_proper & ~pl.col("is_value"))
    is_term = pl.Series(np.append(names.usable, False)[name]) & wants_common
    forms = forms.filter(
        pl.col("is_value")
        | (pl.col("proper") & ~pl.col("key").is_in(list(MONTHS)))
        | (is_term & ~pl.col("proper"))
    )
    numbers, examples = number(forms.select("key", "is_value").hash_rows().to_numpy())
    argument = np.full(len(heads) + 1, -1, np.int32)
    argument[forms["form"]] = numbers
    # "severe heart failure" is no term, and stands for "heart failure".
    argument[:-1] = np.where(argument[:-1] < 0, argument[heads], argument[:-1])
    return argument, compacted(forms[examples].select("key", "is_value", "proper", "name"))
