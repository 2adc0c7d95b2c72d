"""From clusters of phrases to relations, with their types, seeds and traits."""

from collections import Counter
from collections.abc import Collection, Iterator

import polars as pl

from ontology.model import Ontology, Relation
from ontology.notes import Notes
from ontology.values import value_key
from reader.discovery import settings
from reader.discovery.clusters import Cluster, clusters
from reader.discovery.naming import unused_name
from reader.discovery.phrases import PAIR, TYPES, typed_links
from reader.discovery.proposals import Proposal
from reader.text.labels import label_keys
from reader.text.stems import stems
from reader.text.words import AUXILIARIES, PREPOSITIONS


def find_relations(
    index: Notes, ontology: Ontology, typed: pl.DataFrame, known: pl.DataFrame, taken: Collection[str]
) -> Iterator[Proposal]:
    """The best first. `typed` has names by `key`, with their `spelling` and narrowest `category`.

    A relation is left out if the ontology has its label, or if the `known` facts hold most of its pairs.
    """
    names, uses = set(taken), Counter[str]()
    spellings = dict(typed.select("key", "spelling").rows())
    broadest = {name: _broadest(ontology, name) for name in ontology.categories}
    all_links = typed_links(index, typed.select("key", type=pl.col("category").replace(broadest)))
    for cluster in clusters(all_links, label_keys(ontology.categories)["term"].to_list()):
        links, types = cluster.links, list(cluster.links.select(TYPES).row(0))
        for side, column in enumerate(PAIR):
            if types[side] in ontology.categories:
                types[side], links = _narrowed(ontology, typed, links, column, types[side])
        domain, range_ = types
        is_symmetric = cluster.is_symmetric and domain == range_
        value_type = None if range_ in ontology.categories else range_
        is_inverse_functional = cluster.by_object >= settings.FUNCTIONAL and not value_type
        seeds = _seeds(links, value_type, is_inverse_functional)
        if len(seeds) < settings.FEWEST_SEEDS or uses[cluster.core] >= settings.MOST_RELATIONS_OF_A_PHRASE:
            continue
        if _is_known(ontology, cluster, domain, range_, links, known):
            continue
        words = f"has {cluster.labels[0]}" if cluster.is_possessive else cluster.labels[0]
        longer = f"{domain} {words}" if value_type or cluster.is_possessive else f"{words} {range_}"
        relation = Relation(
            unused_name([words, longer, f"{domain} {words} {range_}"], names),
            domain,
            range_,
            labels=tuple(cluster.labels),
            functional=bool(cluster.by_subject >= settings.FUNCTIONAL),
            inverse_functional=bool(is_inverse_functional),
            symmetric=is_symmetric,
            seeds=tuple(
                (spellings[one], other if value_type else spellings[other]) for one, other, _ in seeds
            ),
            value_type=value_type,
        )
        names.add(relation.name)
        uses[cluster.core] += 1
        yield Proposal(relation, links.n_unique(PAIR), [place for *_, place in seeds])


def _broadest(ontology: Ontology, category: str) -> str:
    """The highest category above this one that is learned, and does not only group as "location" may."""
    above = (own for own in ontology.above([category]) if own in ontology.learned)
    return min(above, key=lambda own: (len(ontology.ancestors(own)), own), default=category)


def _narrowed(
    ontology: Ontology, typed: pl.DataFrame, links: pl.DataFrame, column: str, broad: str
) -> tuple[str, pl.DataFrame]:
    """The narrowest category that holds most of one side's names, and the links that have those."""
    names = typed.join(links.select(key=column), on="key", how="semi")
    below = {
        own: names.filter(pl.col("category").is_in(ontology.below([own]))) for own in ontology.below([broad])
    }
    fitting = [own for own in below if below[own].height >= settings.NARROWER_TYPE * names.height]
    best = max(fitting, key=lambda own: (len(ontology.ancestors(own)), own))
    return best, links.filter(pl.col(column).is_in(below[best]["key"].implode()))


def _seeds(
    links: pl.DataFrame, value_type: str | None, is_inverse_functional: bool
) -> list[tuple[str, str, int]]:
    """The pairs that most documents state plainly, each with a place. No two have one subject."""
    is_leading = pl.col("phrase") == links["phrase"][0]
    pairs = (
        links.filter("is_plain")
        .sort(~is_leading, "place")
        .group_by(PAIR)
        .agg(pl.col("place").first(), times=pl.col("document").n_unique(), leading=is_leading.any())
        .filter("leading")
    )
    share = pl.col("times") / pl.col("times").sum().over("subject")
    detail = pl.col("object").str.len_chars() if value_type else pl.lit(0)
    pairs = pairs.with_columns(share=share, detail=detail).sort(
        "times", "share", "detail", "place", *PAIR, descending=True
    )
    seeds: dict[str, tuple[str, str, int]] = {}
    objects, most = Counter[str](), 1 if is_inverse_functional else settings.MOST_SEEDS_OF_AN_OBJECT
    for subject, value, place in pairs.select(*PAIR, "place").iter_rows():
        is_typable = not value_type or value_key(value_type, value) == value
        is_mirrored = value in seeds and seeds[value][1] == subject
        if subject not in seeds and objects[value] < most and is_typable and not is_mirrored:
            seeds[subject] = subject, value, place
            objects[value] += 1
        if len(seeds) == settings.MOST_SEEDS:
            break
    return [*seeds.values()]


def _is_known(
    ontology: Ontology, cluster: Cluster, domain: str, range_: str, links: pl.DataFrame, known: pl.DataFrame
) -> bool:
    """Whether one of the ontology's relations, read either way, has the cluster's label or its pairs."""
    pairs = links.select(PAIR).unique()
    turned = pairs.select(subject="object", object="subject")
    for relation in ontology.relations.values():
        for own, first, second in ((pairs, domain, range_), (turned, range_, domain)):
            if _may_meet(ontology, first, relation.domain) and _may_meet(ontology, second, relation.range):
                has_label = _stems(cluster.labels[0]) in map(_stems, relation.labels)
                if has_label or _agree(own, known.filter(predicate=relation.name)):
                    return True
    return False


def _agree(pairs: pl.DataFrame, facts: pl.DataFrame) -> bool:
    """Whether the facts hold most of those pairs whose subjects they know."""
    tested = pairs.join(facts, on="subject", how="semi")
    agreeing = tested.join(facts, on=PAIR, how="semi").height
    return agreeing >= max(settings.FEWEST_SHARED, settings.SAME_MEANING * tested.height)


def _may_meet(ontology: Ontology, one: str, other: str) -> bool:
    return one == other or ({one, other} <= ontology.categories.keys() and other not in ontology.rivals(one))


def _stems(label: str) -> set[str]:
    return set(stems(pl.Series(label.lower().split()))) - PREPOSITIONS - AUXILIARIES
