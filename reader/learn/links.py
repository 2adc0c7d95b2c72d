"""The links of all sources as one table, between arguments that the ontology could have a use for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain

import numpy as np
import polars as pl

from ontology.arrays import Columns, Flags, Floats, Ints, changes, counted, marked, mix, number, spread
from ontology.blocks import blocks, counts_of, in_order_of, table_blocks
from ontology.hashing import hash_texts
from ontology.identity import identity, swapped
from ontology.links import MANNERS, Links
from ontology.model import Ontology
from ontology.spilling import spilled, spooled_arrays, spooled_numbers
from ontology.values import KEY_FORMS, TEXT
from reader.learn import settings
from reader.learn.link_arguments import link_arguments
from reader.learn.names import JudgedNames

_SIDES, _MARKS = ("first", "second"), ("first_mark", "second_mark")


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
        sources = [name for name, own in by_source.items() for _ in own]
        arguments, self.arguments = link_arguments(ontology, names, parts)
        """key, is_value, proper, and `name` if the index has it."""
        self._wordings: list[tuple[pl.DataFrame, pl.Expr]] = []
        is_related = _may_be_related(ontology, self.arguments)
        paths: list[pl.DataFrame] = []
        tables: list[Iterator[pl.DataFrame]] = []
        for part, (links, argument) in enumerate(zip(parts, arguments, strict=True)):
            wanted = partial(_wanted, links.rows, argument, is_related)
            path, kept = _distinct(links.paths, (own["path"] for own in wanted()))
            tables.append(map(partial(_renumbered, path + sum(own.height for own in paths)), wanted()))
            self._wordings.append((kept.drop("core", "label", "other_label", strict=False), links.wording))
            described = kept.select("^(core|label|other_label|form)$").with_row_index("row")
            source = pl.lit(sources[part], pl.Enum(list(by_source)))
            paths.append(described.with_columns(part=pl.lit(part, pl.UInt8), source=source))
        table = spooled_numbers(chain(*tables))
        self.path, self.place = table["path"].to_numpy(), table["place"].to_numpy()
        self.manners = [table[name].to_numpy() for name in MANNERS]
        labels = pl.DataFrame(schema={"label": pl.String, "other_label": pl.String})
        self.paths = spilled(pl.concat([labels, *paths], how="diagonal"))
        """core, form, label, source, and the `part` and `row` that it came from."""
        core, examples = number(self.paths.select("core", "part").hash_rows().to_numpy())
        self.core = spilled(core)
        """Of each path."""
        self.ends = Ends(*spooled_arrays(self._ends(table, self.paths["core"].gather(examples))))
        """All the first ends, then all the second."""
        self.first, self.second = np.split(self.ends.argument, 2)

    def _ends(self, table: pl.DataFrame, cores: pl.Series) -> Iterator[list[Ints]]:
        uses = np.bincount(self.core, counts_of(self.path, len(self.core)))
        # Ties go by content, since the order of the links follows the shards.
        rank = np.argsort(np.lexsort((hash_texts(cores), -uses)))
        slot = 2 * np.minimum(rank, settings.MOST_SLOTS).astype(np.int32)[self.core]
        for side, (argument, mark) in enumerate(zip(_SIDES, _MARKS, strict=True)):
            for own in table_blocks(table):
                yield [own[argument].to_numpy(), slot[own["path"]] + side, own[mark].to_numpy()]

    def some_ends(self, group: Ints, most: int) -> Iterator[tuple[Ends, Ints]]:
        """About so many ends of each group, with their ranks. Which ones depends on their content alone."""
        draws, sizes = self._draws, counts_of(group, group.max(initial=0) + 1)
        drawn = (
            np.flatnonzero(draws[own] * sizes[groups[own]] <= most) + own.start + side * len(draws)
            for side, groups in enumerate(np.split(group, 2))
            for own in blocks(len(draws))
        )
        chosen, groups = spooled_arrays([rows, group[rows]] for rows in drawn)
        for piece in in_order_of(groups):
            rows = chosen[piece]
            # Two links of one pair in one sentence have the same draw.
            ties = self.ends.mark[rows], self.ends.slot[rows]
            rows = rows[np.lexsort((*ties, group[rows] + draws.take(rows, mode="wrap")))]
            yield self.ends[rows], counted(np.ones(len(rows), bool), group[rows])

    @cached_property
    def hashes(self) -> np.ndarray:
        """Of each argument."""
        return spooled_arrays([hash_texts(own["key"])] for own in table_blocks(self.arguments))[0]

    @cached_property
    def _draws(self) -> Floats:
        hashes, sides = self.hashes, (self.first, self.second)
        mixed = (
            mix(self.place[own], *(hashes[side[own]] for side in sides)) for own in blocks(len(self.place))
        )
        return spooled_arrays([own / np.iinfo(np.uint64).max] for own in mixed)[0]

    def numbers(self, keys: pl.Series, value_type: str | None = None) -> Ints:
        """The row of each key among the arguments, or -1."""
        hashes, rows = self.by_hash
        found, is_given = np.full(len(keys), -1), keys.is_not_null().to_numpy()
        wanted = hash_texts(keys.drop_nulls())
        first, stop = (hashes.searchsorted(wanted, side) for side in ("left", "right"))
        which, own = np.flatnonzero(is_given).repeat(stop - first), rows[spread(first, stop - first)]
        fits = (self.arguments["is_value"].gather(own).to_numpy() == bool(value_type)) | (value_type == TEXT)
        which, own = which[fits], own[fits]
        found[which[changes(which)]] = own[changes(which)]
        return found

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
    def by_hash(self) -> list[np.ndarray]:
        """The arguments' hashes in order, and their rows. A name and a value may share one."""
        order = np.argsort(self.hashes, kind="stable")
        return spilled([self.hashes[order], order])


def _may_be_related(ontology: Ontology, arguments: pl.DataFrame) -> Callable[[Ints, Ints], Flags]:
    """Whether some relation joins such kinds of argument: common nouns, proper names or values."""
    common, proper, value = 0, 1, 2
    none = value + 1
    kind = np.append(np.where(arguments["is_value"], value, arguments["proper"]), none).astype(np.uint8)

    def kinds(name: str) -> list[int]:
        if category := ontology.categories.get(name):
            return [own for own in (common, proper) if category.admits(proper=own == proper)]
        return [common, proper, value] if name == TEXT else [value]

    is_joined = np.zeros((none + 1, none + 1), bool)
    for relation in ontology.relations.values():
        is_joined[np.ix_(kinds(relation.domain), kinds(relation.range))] = True
    return lambda first, second: (is_joined | is_joined.T)[kind[first], kind[second]] & (first != second)


def _wanted(
    rows: pl.DataFrame, argument: Ints, is_related: Callable[[Ints, Ints], Flags]
) -> Iterator[pl.DataFrame]:
    for own in table_blocks(rows):
        first, second = (argument[own[side]] for side in _SIDES)
        yield own.with_columns(first=first, second=second).filter(is_related(first, second))


def _renumbered(path: Ints, rows: pl.DataFrame) -> pl.DataFrame:
    small = (
        pl.col(name) if name in rows else pl.lit(0, pl.UInt8).alias(name) for name in (*MANNERS, *_MARKS)
    )
    return rows.select(*_SIDES, "place", *small, path=path[rows["path"]])


def _distinct(paths: pl.DataFrame, in_use: Iterable[pl.Series]) -> tuple[Ints, pl.DataFrame]:
    """Numbers the paths in use so that equal ones are one: each row's number, and a row for each number."""
    is_used = np.zeros(paths.height, bool)
    for rows in in_use:
        is_used[rows] = True
    hashes = np.concatenate([own.hash_rows().to_numpy() for own in table_blocks(paths)])
    numbers, examples = number(hashes[is_used])
    renumbered = np.zeros(paths.height, np.int32)
    renumbered[is_used] = numbers
    is_example = pl.Series(marked(paths.height, np.flatnonzero(is_used)[examples]))
    return renumbered, pl.DataFrame([spilled(column.filter(is_example)) for column in paths])
