"""The statements of one iteration: the links that, each read alone, clearly say a fact."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np
import polars as pl

from ontology.arrays import NO_ITEMS, Flags, Floats, Ints, Values, locate, marked, mix, number, pair
from ontology.defaults import judge_nouns
from ontology.facts import FACT, FACTS, IS_GIVEN, Knowledge
from ontology.identity import FORM, turned
from ontology.links import MANNERS, Attachment
from ontology.model import Relation
from ontology.values import DATE, NUMBER, QUANTITY
from reader.learn import settings
from reader.learn.argument_types import Typing
from reader.learn.paths import Candidates, Examples, PathPrecision
from reader.learn.statement_reader import StatementReader
from reader.learn.training import alias_table
from reader.learn.variants import fullest_objects
from reader.text.names import name_key

STATEMENTS = pl.Schema(
    {
        **FACTS,
        "source": pl.String(),
        "feature": pl.String(),  # the identity of its path
        "pattern": pl.String(),
        "place": pl.UInt64(),
        "probability": pl.Float64(),  # that its path states the relation
        "subject_type": pl.Float32(),  # the probability that the argument is of its type
        "object_type": pl.Float32(),
        "unknown_subjects": pl.Float32(),  # the share of such subjects that are of their type
        "by_renown": pl.Float32(),  # how often such objects are borne out, against believed ones
        **dict.fromkeys(MANNERS, pl.UInt8()),
        "is_anchor": pl.Boolean(),  # whether it has one of the relation's labels
        "is_known": pl.Boolean(),  # whether another statement bears it out
        "is_full": pl.Boolean(),  # whether it gives all of the object, and not only a date's year
    }
)
"""The best statements of each fact come first."""

PATHS = pl.Schema(
    {
        "predicate": pl.String(),
        "feature": pl.String(),  # the identity of a path, or null for any other path of the core
        "core": pl.String(),
        "is_turned": pl.Boolean(),  # whether a link's second argument is the subject
        "probability": pl.Float64(),
        "is_anchor": pl.Boolean(),
        "familiarity": pl.Float64(),  # how often its core gives a known pair, against the labelled ones
        "usual": pl.Float64(),  # the probability that any link between the relation's types states it
    }
)
"""How sentences state the relations, for reading sentences that the index does not hold."""


class Statements:
    """The links, judged for each relation by one iteration's beliefs and the user's verdicts on paths."""

    def __init__(
        self, reader: StatementReader, knowledge: Knowledge, verdicts: dict[str, dict[str, bool]]
    ) -> None:
        self._reader, self._links, self._ontology = reader, reader.links, reader.ontology
        self._knowledge, self._verdicts = knowledge, verdicts
        alias, key = (self._links.numbers(side) for side in alias_table(knowledge))
        self._canonical = np.arange(self._links.arguments.height, dtype=np.int32)
        self._canonical[alias[(alias >= 0) & (key >= 0)]] = key[(alias >= 0) & (key >= 0)]

    @property
    def table(self) -> pl.DataFrame:
        """The STATEMENTS of all the relations that are learned."""
        is_clear = pl.col("probability") >= settings.CLEAR_STATEMENT
        table = pl.concat(
            fullest_objects(self._with_keys(own.filter(is_clear)), relation, self._given)
            for relation, own in self._judged(self._clear).items()
        )
        paths, which = np.unique(table["path"].to_numpy(), return_inverse=True)
        doubt = (1 + settings.MANNER_DOUBT * pl.sum_horizontal(MANNERS)) / pl.col("probability")
        order = (
            ~pl.col("is_full"),
            doubt / pl.col("subject_type") / pl.col("object_type"),
            "place",
            "feature",
        )
        table = table.with_columns(self._links.named(paths)[which]).sort(*FACT, *order)
        return (
            table.select(*STATEMENTS).cast(STATEMENTS).filter(pl.struct(*FACT, "place").is_first_distinct())
        )

    def paths(self, least: float) -> pl.DataFrame:
        rows = pl.concat(self._judged(partial(self._precise_paths, least)).values())
        paths = (
            self._links.paths[rows["path"] // 2]
            .select("core", "form")
            .hstack(rows.with_columns(is_turned=pl.col("path") % 2 == 1))
            .with_columns(feature=pl.when("is_turned").then(turned(FORM)).otherwise(FORM))
        )
        core, probability = ("predicate", "core", "is_turned"), pl.col("probability")
        paths = paths.filter(probability.max().over(core) >= least)
        cores = paths.group_by(core).agg(
            probability.median(), pl.col("is_anchor").all(), pl.col("familiarity", "usual").max()
        )
        return pl.concat([paths, cores], how="diagonal").select(*PATHS).cast(PATHS).sort(pl.all())

    @cached_property
    def _members(self) -> pl.DataFrame:
        members = self._knowledge.beliefs.filter(object="")
        denied = self._knowledge.negatives.filter(object="")
        table = pl.concat([members.select(*FACT, true=True), denied.select(*FACT, true=False)])
        return table.with_columns(row=self._links.numbers(table["subject"])).filter(pl.col("row") >= 0)

    def _of_type(self, name: str) -> Typing:
        category, arguments = self._ontology.categories[name], self._links.arguments
        is_other = pl.col("predicate").is_in(list(self._ontology.rivals(name))) & pl.col("true")
        is_other |= pl.col("predicate").is_in(list(self._ontology.above([name]))) & ~pl.col("true")
        members, others = (
            self._members.filter(own)["row"].to_numpy()
            for own in ((pl.col("predicate") == name) & pl.col("true"), is_other)
        )
        fits = np.where(
            np.append(arguments["proper"], False), category.admits(proper=True), category.admits(proper=False)
        )
        # "Drug" is not the name of a drug.
        fits[self._links.numbers(pl.Series([*map(name_key, category.labels)]))] = False
        is_member, is_rival = (marked(arguments.height, rows)[self._canonical] for rows in (members, others))
        ends, share = self._reader.meant(name)
        return self._reader.types.probabilities(
            is_member,
            is_rival,
            fits[:-1] & ~arguments["is_value"].to_numpy(),
            ends[share < settings.CLEAR_SENSE],
        )

    def _candidates(self, relation: Relation, typing_of: Callable[[str], Typing]) -> Candidates:
        links, reader, canonical = self._links, self._reader, self._canonical
        vouching, ends = reader.vouching(relation), (links.first, links.second)

        def typed(name: str, side: int) -> tuple[Flags, Floats]:
            """Whether it is likely in each link, and how likely in those whose label vouches for it."""
            if name == relation.value_type:
                return (own := np.split(reader.value_ends(name), 2)[side]), own[vouching].astype(np.float32)
            typing, seeds = typing_of(name), judge_nouns(self._ontology.members(name))
            return typing.is_likely(side), reader.types.vouched(typing, side, vouching, seeds)

        def probability(name: str, side: int, link: Ints) -> Floats:
            if name == relation.value_type:
                return np.ones(len(link), np.float32)
            return typing_of(name).at(link + side * len(links.path))

        ways = []
        for is_turned in (0, 1):
            sides = ends[:: -1 if is_turned else 1]
            types = (relation.domain, is_turned), (relation.range, 1 - is_turned)
            likely, vouched = zip(*(typed(*own) for own in types), strict=True)
            is_typed = np.logical_and(*likely)
            is_typed[vouching] = np.minimum(*vouched) >= settings.LEAST_TYPE
            link = np.flatnonzero(is_typed)
            link = link[canonical[links.first[link]] != canonical[links.second[link]]]
            subject, value = (canonical[end[link]] for end in sides)
            path = links.path[link]
            is_labelled = np.isin(path, reader.labelled(relation))
            subject_type, object_type = (probability(*own, link) for own in types)
            rows, found = locate(vouching, link)
            subject_type[found], object_type[found] = (own[rows] for own in vouched)
            ways.append(
                Candidates(
                    link,
                    subject,
                    value,
                    np.where(reader.is_day[value] & (relation.value_type == DATE), value, -1),
                    subject_type,
                    object_type,
                    path=2 * path + is_turned,
                    core=2 * links.core[path] + is_turned * (not relation.symmetric),
                    place=links.place[link],
                    is_labelled=is_labelled,
                    renown=(object_type < 1) * (2 - reader.types.is_well_seen[value]),
                )
            )
        return Candidates.joined(*ways)

    def _pairs(self, relation: Relation, facts: pl.DataFrame) -> Ints:
        if (facts := facts.filter(predicate=relation.name)).is_empty():
            return NO_ITEMS
        subject, value = (
            self._links.numbers(facts["subject"]),
            self._links.numbers(facts["object"], relation.value_type),
        )
        is_seen = (subject >= 0) & (value >= 0)
        return pair(subject[is_seen], self._tested(relation, value[is_seen]))

    def _tested(self, relation: Relation, values: Ints) -> Ints:
        """What objects agree in: dates in their year, and "Chilean peso" with "peso" if that is a member."""
        if relation.value_type:
            return self._reader.years[values] if relation.value_type == DATE else values
        if not self._ontology.categories[relation.range].admits(proper=False):
            return values
        heads, members = self._reader.heads[values], self._members.filter("true", predicate=relation.range)
        return np.where(np.isin(heads, members["row"]), heads, values)

    def _judged(
        self, keep: Callable[[Relation, Candidates, PathPrecision], pl.DataFrame]
    ) -> dict[Relation, pl.DataFrame]:
        """What is kept of each relation's candidates, since all of them together would fill the memory.

        A row's `probability` is its path's precision, less the chance that the path states a competitor.
        """
        relations = [own for own in self._ontology.learned.values() if isinstance(own, Relation)]
        typing_of, kept, claims = cache(self._of_type), {}, {}
        for relation in relations:
            precision = self._precision(relation, rows := self._candidates(relation, typing_of))
            kept[relation] = keep(relation, rows, precision).with_columns(predicate=pl.lit(relation.name))
            claim = np.where(precision.is_anchor, 1, precision.of_path)
            strong = claim >= settings.RIVAL_PRECISION
            claims[relation.name] = Values.highest(rows.path[strong], claim[strong])
        for relation, table in kept.items():
            path, probability, is_anchor = (
                table[name].to_numpy() for name in ("path", "probability", "is_anchor")
            )
            for other in self._competitors(relation):
                probability = np.where(is_anchor, probability, probability * (1 - claims[other].at(path)))
            kept[relation] = table.with_columns(probability=probability)
        return kept

    def _precision(self, relation: Relation, rows: Candidates) -> PathPrecision:
        given = Examples(self._pairs(relation, self._given), self._pairs(relation, self._knowledge.negatives))
        verdicts = np.full(len(rows.link), np.nan)
        if own := self._verdicts[relation.name]:
            paths, which = np.unique(rows.path, return_inverse=True)
            features = self._links.named(paths)["feature"]
            verdicts = features.replace_strict(own, default=None, return_dtype=pl.Float64).to_numpy()[which]
        tested = replace(rows, object=self._tested(relation, rows.object))
        magnitudes = self._reader.magnitudes if relation.value_type in (NUMBER, QUANTITY) else None
        return PathPrecision(tested, given, verdicts, magnitudes)

    @cached_property
    def _given(self) -> pl.DataFrame:
        return self._knowledge.beliefs.filter(IS_GIVEN)

    def _precise_paths(
        self, least: float, relation: Relation, rows: Candidates, precision: PathPrecision
    ) -> pl.DataFrame:
        """The paths of sentences, for each core that has one of at least this precision."""
        _, own = number(rows.path)
        core = 2 * self._links.core[rows.path[own] // 2] + rows.path[own] % 2
        own = own[np.isin(core, core[precision.of_path[own] >= least])]
        described = self._links.paths[rows.path[own] // 2]
        return pl.DataFrame(
            {
                "path": rows.path[own],
                "probability": precision.of_path[own],
                "is_anchor": precision.is_anchor[own],
                "familiarity": precision.familiarity()[own],
                "usual": np.full(len(own), precision.usual),
            }
        ).filter(described["form"].is_not_null() & described["label"].is_null())

    def _with_keys(self, table: pl.DataFrame) -> pl.DataFrame:
        keys = self._links.arguments["key"]
        return table.with_columns(keys.gather(table[side]).alias(side) for side in FACT[1:])

    def _clear(self, relation: Relation, rows: Candidates, precision: PathPrecision) -> pl.DataFrame:
        is_clear = precision.of_path >= settings.CLEAR_STATEMENT
        if self._competitors(relation):  # such a path cannot say which of them is meant, unless the user does
            is_clear &= ~np.isin(rows.path // 2, self._reader.naming_types(relation)) | precision.is_accepted
        clear = np.flatnonzero(is_clear)
        rows = rows[clear]
        attachment = self._links.manners[MANNERS.index("attachment")][rows.link]
        # "A merged with B, based in C" says nothing of A, since B fits.
        reached = mix(rows.place, rows.object, rows.core)
        probability = precision.of_path[clear] * ~(
            (attachment == Attachment.LOOSE) & np.isin(reached, reached[attachment < Attachment.LOOSE])
        )
        return pl.DataFrame(
            {
                "subject": rows.subject,
                "object": rows.object,
                "path": rows.path,
                "place": rows.place,
                "probability": probability,
                "subject_type": rows.subject_type,
                "object_type": rows.object_type,
                "unknown_subjects": precision.unknown_subjects()[clear],
                "by_renown": precision.by_renown[clear],
                "is_anchor": precision.is_anchor[clear],
                "is_known": precision.is_known[clear],
                **{
                    name: manner[rows.link] for name, manner in zip(MANNERS, self._links.manners, strict=True)
                },
            }
        )

    def _competitors(self, relation: Relation) -> list[str]:
        """The relations between the same types that neither entail it nor follow from it."""
        ontology = self._ontology

        def overlap(one: str, other: str) -> bool:
            return one == other or (
                {one, other} <= ontology.categories.keys() and other not in ontology.rivals(one)
            )

        return [
            name
            for name, other in ontology.learned.items()
            if isinstance(other, Relation)
            and overlap(other.domain, relation.domain)
            and overlap(other.range, relation.range)
            and (name, False) not in ontology.entailments[relation.name]
            and (relation.name, False) not in ontology.entailments[name]
        ]
