"""Random ontologies, sources that propose anything, and a check of beliefs that is not the loop's own."""

import random
from itertools import combinations, product

import yaml

from ontology.errors import InputError
from ontology.facts import Fact
from ontology.yaml_format import from_yaml
from reader.learn.settings import SECOND_SENSE_CONFIDENCE, SECOND_SENSE_SOURCES
from tests.loop.helpers import Scripted

FLAGS = ("functional", "inverse_functional", "symmetric", "antisymmetric")


def valid(draft):
    """The first of the drafts that `draft()` makes that is a valid ontology."""
    while True:
        try:
            return from_yaml(yaml.safe_dump(draft()))
        except InputError:
            continue


def random_draft(chance, names):
    categories, relations = {}, {}
    for number in range(chance.randint(2, 5)):
        category = {"seeds": chance.sample(names, chance.randint(0, 1)), "nouns": "any"}
        categories[f"kind{number}"] = category | _links(chance, categories, "parents", "overlaps")
        if chance.random() < 0.3:
            categories[f"kind{number}"]["negatives"] = chance.sample(names, 1)
    categories["kind0"]["seeds"] = names[:1]
    for number in range(chance.randint(1, 4)):
        relation = {side: chance.choice(["kind0", *categories]) for side in ("domain", "range")}
        relation |= {flag: chance.random() < 0.3 for flag in FLAGS}
        relation |= {
            field: [chance.sample(names, 2)] for field in ("seeds", "negatives") if chance.random() < 0.3
        }
        if relations and chance.random() < 0.3:
            relation["inverse"] = chance.choice(list(relations))
        relations[f"link{number}"] = relation | _links(chance, relations, "parents", "excludes")
    return {"categories": categories, "relations": relations}


def _links(chance, earlier, *fields):
    return {field: [chance.choice(list(earlier))] for field in fields if earlier and chance.random() < 0.35}


def adversaries(ontology, names, seed, count):
    """They agree on many facts, well typed or not, and change their minds whenever the beliefs change."""
    facts = [Fact(*fact) for fact in product(ontology.categories, names)]
    facts += [Fact(*fact) for fact in product(ontology.relations, names, names)]
    facts += [
        Fact("unknown", names[0]),
        Fact(facts[0].predicate, *names[:2]),
        Fact(facts[-1].predicate, names[0]),
    ]

    def script(believed):
        chance = random.Random(f"{seed} {sorted(believed)}")
        return {fact: chance.choice([0, 0.6, 0.8, 0.9, 0.95, 1]) for fact in facts if chance.random() < 0.7}

    return [Scripted(f"adversary{number}", script) for number in range(count)]


def violations(ontology, beliefs, second_senses, allowed=()):
    """`beliefs` maps each fact to its row. `allowed` has pairs that a verdict lets be two senses."""
    learned = {fact for fact, row in beliefs.items() if row["sources"] != ["seed"]}
    for fact in beliefs:
        yield from (f"{fact} without {other}" for other in _needs(ontology, fact) if other not in beliefs)
        predicate = ontology.predicates[fact.predicate]
        if bool(fact.object) != (fact.predicate in ontology.relations):
            yield f"{fact} has the wrong shape"
        if fact in learned and (fact[1:] if fact.object else fact.subject) in predicate.negatives:
            yield f"{fact} is a negative"
        reverse = Fact(fact.predicate, fact.object, fact.subject)
        if fact in learned and fact.object and predicate.antisymmetric and reverse in beliefs:
            yield f"{fact} holds both ways"
    strong = {
        frozenset(fact[1:])
        for fact in learned
        if second_senses
        and beliefs[fact]["confidence"] >= SECOND_SENSE_CONFIDENCE
        and len(beliefs[fact]["sources"]) >= SECOND_SENSE_SOURCES
    }
    for one, other in _neighbours(beliefs):
        if clash := _clash(ontology, one, other):
            is_excused = clash == "two senses" and strong & {frozenset(one[1:]), frozenset(other[1:])}
            is_excused = is_excused or (
                clash != "exclusive relations" and {(one, other), (other, one)} & {*allowed}
            )
            if learned & {one, other} and not is_excused:
                yield f"{one} and {other}: {clash}"


def _needs(ontology, fact):
    predicate = ontology.predicates[fact.predicate]
    yield from (fact._replace(predicate=parent) for parent in predicate.parents)
    if fact.predicate in ontology.relations:
        yield Fact(predicate.domain, fact.subject)
        if not predicate.value_type:
            yield Fact(predicate.range, fact.object)
        for mirror in filter(None, (predicate.inverse, predicate.symmetric and fact.predicate)):
            yield Fact(mirror, fact.object, fact.subject)


def _neighbours(facts):
    groups = {}
    for fact in facts:
        for side in ("subject", "object") if fact.object else ("subject",):
            groups.setdefault((side, getattr(fact, side), bool(fact.object)), []).append(fact)
    return (pair for group in groups.values() for pair in combinations(group, 2))


def _clash(ontology, one, other):
    if one[1:] == other[1:] and other.predicate in ontology.rivals(one.predicate):
        return "exclusive relations" if one.object else "two senses"
    if one.object and one.predicate == other.predicate:
        relation = ontology.relations[one.predicate]
        if relation.inverse_functional and one.object == other.object:
            return "two subjects"
        if relation.functional and one.subject == other.subject:
            return "two senses"
    return None
