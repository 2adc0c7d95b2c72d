"""Small knowledge bases with known regularities."""

import polars as pl

from ontology.facts import BELIEFS, FACTS
from ontology.model import Category, Ontology, Relation

TEAMS = {"Yankees": "baseball", "Red Sox": "baseball", "Celtics": "basketball", "Bruins": "hockey"}
CHAIN = "playsSport(?x,?y) :- playsFor(?x,?z), teamPlaysSport(?z,?y)"
YANKEES = "playsSport(?x,baseball) :- playsFor(?x,Yankees)"

SPORTS = Ontology(
    {
        "person": Category("person"),
        "athlete": Category("athlete", parents=("person",)),
        "team": Category("team"),
        "sport": Category("sport"),
    },
    {
        "memberOf": Relation("memberOf", "person", "team"),
        "playsFor": Relation("playsFor", "athlete", "team", parents=("memberOf",)),
        "playsSport": Relation("playsSport", "athlete", "sport", functional=True),
        "teamPlaysSport": Relation("teamPlaysSport", "team", "sport", functional=True),
    },
)


def frame(facts):
    return pl.DataFrame([(*fact, "")[:3] for fact in facts], FACTS, orient="row")


def league():
    """Twelve players a team. The sport of each team's player 0 is unknown."""
    facts = [("teamPlaysSport", team, sport) for team, sport in TEAMS.items()]
    for team, sport in TEAMS.items():
        facts += [("playsFor", f"{team} {number}", team) for number in range(12)]
        facts += [("playsSport", f"{team} {number}", sport) for number in range(1, 12)]
    return facts


def closed_league():
    """The league with all that SPORTS entails."""
    facts = league()
    signings = [fact[1:] for fact in facts if fact[0] == "playsFor"]
    signings.append(("fan", "Bruins"))
    facts += [("memberOf", *signing) for signing in signings]
    facts += [("person", name) for name, _ in signings] + [("athlete", name) for name, _ in signings[:-1]]
    return (
        facts
        + [("team", team) for team in TEAMS]
        + [("sport", sport) for sport in sorted(set(TEAMS.values()))]
    )


def believed(facts, sources=("cbl", "seal"), confidence=1.0):
    rows = [(*fact, confidence, 1, list(sources)) for fact in frame(facts).iter_rows()]
    return pl.DataFrame(rows, BELIEFS, orient="row")
