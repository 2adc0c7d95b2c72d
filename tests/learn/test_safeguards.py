"""Each safeguard has a planted corpus that is read wrongly without it. The names are made up."""

import random

import pytest

from ontology.yaml_format import from_yaml
from reader.knowledge_base import KnowledgeBase
from reader.learn import weak_labels
from reader.learn.model import Model
from reader.loop.run import run_loop
from tests.loop.helpers import indexed, learned

VISITS = [f"The {noun} of {{}}" for noun in ("king", "flag", "army", "coast", "navy", "border")]
SPEECH = [f"The {noun} in {{}}" for noun in ("poem", "song", "letter", "novel", "sermon", "verb")]
CODE = [f"The {noun} for {{}}" for noun in ("compiler", "library", "parser", "manual", "editor", "debugger")]


class Planted:
    def __init__(self, folder):
        self.folder, self.chance, self.documents, self._taken = folder, random.Random(0), [], set()

    def names(self, count):
        names = []
        while len(names) < count:
            name = "".join(
                self.chance.choice("bdfgklmnprtvz") + self.chance.choice("aeiou") for _ in range(4)
            )
            names += [name.title()] * (name not in self._taken)
            self._taken.add(name)
        return names

    def say(self, names, openings, times=1):
        """Each name, or pair, in each opening. The year keeps a sentence from being a copy."""
        for name in names:
            for opening in openings * times:
                parts = name if isinstance(name, tuple) else [name]
                self.documents.append(f"{opening.format(*parts)} was there in {len(self.documents) + 3000}.")

    def call(self, names, label, times=1):
        for name in names * times:
            self.documents.append(f"In {len(self.documents) + 3000} we learned that {name} is a {label}.")

    def list(self, names, times):
        for _ in range(times):
            *some, last = self.chance.sample(names, 5)
            self.documents.append(f"They compared {', '.join(some)} and {last}.")

    def table(self, pairs):
        rows = "".join(f"<tr><td>{one}</td><td>{other}</td></tr>" for one, other in pairs)
        self.documents.append(f"<table><tr><th>Land</th><th>Tongue</th></tr>{rows}</table>")

    def learner(self, ontology):
        """Gives a function that runs the loop, with some terms' weights at 0, and returns what it learned."""
        others = self.names(300)
        self.say(others, ["The dog beside {}", "The hat on {}"], 2)
        self.call(others, "neighbour")
        index, runs = indexed(self.folder, *self.documents), iter(range(9))

        def learn(*without):
            out = self.folder / f"run-{next(runs)}"
            model = Model(Model.fitted().weights | dict.fromkeys(without, 0))
            run_loop(from_yaml(ontology), index, out, 4, model=model)
            return {fact[1:] if fact.object else fact.subject for fact in learned(KnowledgeBase(out))}

        return learn


@pytest.fixture
def corpus(tmp_path):
    return Planted(tmp_path)


def category(name, seeds):
    return f"categories: {{{name}: {{seeds: {seeds}}}}}"


def share(found, names):
    return len(found.intersection(names)) / len(names)


def test_purity_stops_a_ranking_where_the_label_ends(corpus):
    countries, regions = corpus.names(50), corpus.names(20)
    corpus.say(countries, VISITS, 3)
    corpus.say(regions, [*VISITS[:4], "The hat on {}"], 4)
    corpus.call(countries, "country")
    corpus.call(regions, "region")
    corpus.list(countries, 100)
    corpus.list(countries + regions, 100)
    learn = corpus.learner(category("country", countries[:10]))
    found = learn()
    assert share(found, countries[10:]) > 0.9 and share(found, regions) == 0
    assert share(learn("purity"), regions) > 0.5


def test_a_well_known_name_must_have_the_label(corpus):
    languages, nationalities = corpus.names(50), corpus.names(6)
    corpus.say(languages + nationalities, SPEECH, 3)
    corpus.call(languages, "language", 25)
    corpus.list(languages + nationalities, 150)
    learn = corpus.learner(category("language", languages[:10]))
    found = learn()
    assert share(found, languages[10:]) > 0.9 and share(found, nationalities) == 0
    assert share(learn("labels lacking"), nationalities) > 0.5


def test_a_compound_label_in_another_sense_teaches_nothing(corpus, monkeypatch):
    languages, formal = corpus.names(40), corpus.names(20)
    corpus.say(languages, SPEECH, 3)
    corpus.say(formal, CODE, 3)
    corpus.call(languages, "language", 3)
    corpus.call(formal, "programming language", 3)
    corpus.list(languages, 80)
    corpus.list(formal, 40)
    learn = corpus.learner(category("language", languages[:10]))
    found = learn()
    assert share(found, languages[10:]) > 0.9 and share(found, formal) == 0
    monkeypatch.setattr(weak_labels, "in_other_senses", lambda *given: [])
    assert share(learn(), formal) > 0.5


def test_a_narrower_label_of_the_seeds_counts_as_the_categorys_own(corpus, monkeypatch):
    scientists, physicists = corpus.names(40), corpus.names(30)
    corpus.say(scientists, VISITS, 3)
    corpus.say(physicists, [*VISITS[:3], *SPEECH[:3]], 3)
    corpus.call(scientists, "scientist", 6)
    corpus.call(scientists[:5] + physicists, "physicist", 6)
    corpus.documents += [f"In {year} we met scientists such as physicists." for year in range(2000, 2005)]
    learn = corpus.learner(category("scientist", scientists[:10]))
    assert share(learn(), physicists) > 0.9
    monkeypatch.setattr(weak_labels, "under_narrower_labels", lambda own, hits, *others: hits.clear())
    assert share(learn(), physicists) < 0.5


def test_a_partner_far_behind_the_best_is_doubted(corpus):
    countries, languages = corpus.names(40), corpus.names(40)
    spoken = list(zip(countries, languages, strict=True))
    studied = list(zip(countries[-5:], languages[10:15], strict=True))
    statements = [f"{{}} {verb} {{}} and" for verb in ("speaks", "writes", "reads", "sings", "teaches")]
    corpus.say(spoken, statements)
    corpus.say(studied, statements[:2])
    learn = corpus.learner(f"""
        categories: {{country: {{seeds: {countries}}}, language: {{seeds: {languages}}}}}
        relations: {{speaks: {{domain: country, range: language, seeds: {[*map(list, spoken[:10])]}}}}}
    """)
    assert share(learn(), spoken[10:]) > 0.9 and learn("runner-up")
    doubted, plain = (KnowledgeBase(corpus.folder / f"run-{number}") for number in (0, 1))

    def doubt(pair):
        return plain.why("speaks", *pair)["confidence"] - doubted.why("speaks", *pair)["confidence"]

    assert min(map(doubt, studied)) > 0.005 > max(map(doubt, spoken[-5:]))
