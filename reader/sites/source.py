"""What the sites' wrappers read, as proposals and evidence."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl
from scipy.special import logit

from ontology.facts import (
    EVIDENCE,
    FACT,
    IS_GIVEN,
    PATTERNS,
    PROPOSALS,
    Fact,
    Findings,
    Knowledge,
    Terms,
    among,
)
from ontology.model import Ontology, Relation
from ontology.notes import Notes
from reader.sites.arguments import Argument
from reader.sites.pages import SitePages
from reader.sites.wrappers import SITE_MARK, Pair, SiteWrapper, learn_wrappers
from seal.templates import MEASURED, without_measures

MOST_KNOWN_PAIRS = 5000  # of a relation, to look for on other sites
_READ = pl.Schema({"place": pl.UInt64, "first": pl.String, "second": pl.String, "quotation": pl.String})


class Sites:
    """`typed` has the user's spelling of each seed's key."""

    def __init__(self, ontology: Ontology, index: Notes, typed: Mapping[str, str]) -> None:
        self._ontology, self._pages, self._typed = ontology, SitePages(index), typed
        self._relations = [own for own in ontology.learned.values() if isinstance(own, Relation)]
        self._read: dict[SiteWrapper, pl.DataFrame] = {}
        self._taught_by: object = None
        self._learned: list[SiteWrapper] = []

    def propose(self, knowledge: Knowledge) -> Findings | None:
        if not self._relations or self._pages.table.is_empty():
            return None
        # Only the user's pairs teach, so wrappers are learned once and not in every iteration.
        given = knowledge.beliefs.filter(pl.col("object") != "", IS_GIVEN)
        rejected = {key for key, right in knowledge.verdicts.items() if not right and SITE_MARK in key[1]}
        taught_by = (frozenset(given.select(FACT).rows()), rejected)
        if taught_by != self._taught_by:
            self._taught_by, self._learned = taught_by, self._wrappers(given, rejected)
            self._pages.forget_spots()
        return self._findings(self._learned, knowledge) if self._learned else None

    def _wrappers(self, beliefs: pl.DataFrame, rejected: set[tuple[str, str]]) -> list[SiteWrapper]:
        """What one site gives is looked for on the sites that have no wrapper yet, until none gains one."""
        beliefs = beliefs.sort(FACT).with_columns(pl.col(FACT[1:]).replace(self._typed))
        known = {
            own.name: beliefs.filter(predicate=own.name).select(FACT[1:]).rows() for own in self._relations
        }
        wrappers: list[SiteWrapper] = []
        while True:
            new = [
                wrapper
                for relation in self._relations
                if (pairs := known.pop(relation.name, [])[:MOST_KNOWN_PAIRS])
                for done in [{own.site for own in wrappers if own.predicate == relation.name}]
                for wrapper in learn_wrappers(self._ontology, relation, pairs, self._pages, done)
            ]
            if not new:
                return [own for own in wrappers if (own.predicate, own.identity) not in rejected]
            wrappers += new
            new = [own for own in new if (own.predicate, own.identity) not in rejected]
            self._apply(new)
            for wrapper in new:
                known.setdefault(wrapper.predicate, []).extend(self._pairs(wrapper))

    def _pairs(self, wrapper: SiteWrapper) -> list[Pair]:
        _, value = self._arguments(wrapper)
        pairs = self._read[wrapper].select("first", "second").rows()
        return [
            (first, key)
            for first, second in pairs
            if (key := value.key(second) if value.value_type else second)
        ]

    def _arguments(self, wrapper: SiteWrapper) -> tuple[Argument, Argument]:
        return Argument.both(self._ontology, self._ontology.relations[wrapper.predicate])

    def _apply(self, wrappers: Iterable[SiteWrapper]) -> None:
        """Each site's pages are parsed once for all its new wrappers."""
        by_site = defaultdict(list)
        for wrapper in wrappers:
            if wrapper not in self._read:
                by_site[wrapper.site].append(wrapper)
        for site, own in by_site.items():
            rows: dict[SiteWrapper, list[tuple[int, str, str, str]]] = {wrapper: [] for wrapper in own}
            for place, spots in self._pages.read(self._pages.table.filter(site=site)["place"]):
                for wrapper in own:
                    if topic := wrapper.topic_of(spots):
                        for text, spot in wrapper.value.read(spots):
                            label = spot.label and f"{spot.label}: "
                            rows[wrapper].append((place, topic, text, f"{topic} | {label}{spot.text}"))
            for wrapper in own:
                read = pl.DataFrame(rows[wrapper], _READ, orient="row").sort("place", maintain_order=True)
                self._read[wrapper] = self._as_arguments(wrapper, read)

    def _as_arguments(self, wrapper: SiteWrapper, read: pl.DataFrame) -> pl.DataFrame:
        """From each page's subject and field to the relation's subject (`first`) and object (`second`)."""
        side, fields = int(not wrapper.is_turned), read["second"].to_list()
        fields = without_measures(fields) if wrapper.value.cut == MEASURED else fields
        argument, taught = self._arguments(wrapper)[side], [own[side] for own in wrapper.supporters]
        names = pl.Series([argument.name_in(field, taught) for field in fields], dtype=pl.String)
        read = read.with_columns(second=names).filter(names != "")
        return read.rename({"first": "second", "second": "first"}) if wrapper.is_turned else read

    def _findings(self, wrappers: list[SiteWrapper], knowledge: Knowledge) -> Findings:
        seed_keys = {spelling: key for key, spelling in self._typed.items()}
        spellings, parts, patterns = dict(self._typed), [], []

        def keyed(argument: Argument, text: str, is_topic: bool) -> str | None:
            if argument.value_type or not (key := seed_keys.get(text) or argument.key(text)):
                return argument.key(text)
            # The pages "cup" and "cups" are about two things.
            key = text if is_topic and text.islower() and spellings.get(key, text) != text else key
            spellings.setdefault(key, text)
            return knowledge.aliases.get(key, key)

        for wrapper in wrappers:
            read, (first, second) = self._read[wrapper], self._arguments(wrapper)
            keys = {
                side: [
                    keyed(argument, text, (side == "object") == wrapper.is_turned) for text in read[column]
                ]
                for side, column, argument in (("subject", "first", first), ("object", "second", second))
            }
            named = {
                "predicate": wrapper.predicate,
                "pattern": wrapper.description,
                "feature": wrapper.identity,
            }
            rows = pl.DataFrame(keys, dict.fromkeys(keys, pl.String)).hstack(
                read.select("place", "quotation")
            )
            parts.append(
                rows.with_columns(
                    **{name: pl.lit(text) for name, text in named.items()}, weight=wrapper.score
                )
            )
            supporters = [
                Fact(
                    wrapper.predicate, keyed(first, one, False) or one, keyed(second, other, False) or other
                )._asdict()
                for one, other in wrapper.supporters
            ]
            patterns.append(
                named | {"score": wrapper.score, "support": len(supporters), "supporters": supporters}
            )
        cited = pl.concat(parts).drop_nulls().filter(pl.col("subject") != pl.col("object"))
        cited = cited.unique([*FACT, "feature"], keep="first", maintain_order=True)
        best = cited.group_by(FACT, maintain_order=True).agg(score=pl.col("weight").max())

        def terms(facts: pl.DataFrame) -> Terms:
            scores = facts.select(FACT).join(best, on=FACT, how="left", maintain_order="left")["score"]
            return Terms({"template": logit(scores.fill_null(1 / 2).to_numpy()).astype(np.float32)}, {})

        def explain(facts: pl.DataFrame) -> pl.DataFrame:
            rows = among(cited, facts).with_columns(premises=[])
            return rows.select(*EVIDENCE, "feature", "quotation").cast(EVIDENCE)

        described = pl.DataFrame(patterns, {**PATTERNS, "feature": pl.String})
        return Findings(best.select(*PROPOSALS), explain, described, terms=terms, spellings=spellings)
