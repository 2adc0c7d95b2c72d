import random

import pytest

from ontology.errors import InputError
from rules.clauses import Atom, Clause, Rule, Variable, parse_clause
from rules.prolog import to_prolog
from tests.rules.worlds import CHAIN

X = Variable("x")


def test_any_name_survives_writing_and_reading():
    chance = random.Random(0)
    pieces = ["a", "É", " ", "(", ")", ",", '"', "'", "\\", "?", ":-", ".", "\n", "\x1b", "?x"]
    for _ in range(500):
        first, second, third = ("".join(chance.choices(pieces, k=chance.randint(1, 4))) for _ in range(3))
        clause = Clause(Atom(first, (X, second)), (Atom(second, (X,)), Atom(third, (third, X))))
        assert parse_clause(str(clause)) == clause


def test_spacing_and_a_full_stop_do_not_matter():
    assert str(parse_clause(" playsSport( ?x, ?y ):-playsFor(?x,?z) ,teamPlaysSport (?z,?y) . ")) == CHAIN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a(?x)", "at its end"),
        ("a(?x) :- b(?x) c(?x)", r"at 'c\(\?x\)'"),
        ("a(?x) :- b(?x,New York)", "Write rules like this"),
        ("a(?x) :- b(?x,?y,?z)", "Cannot read"),
        ("a(X) :- b(X)", "Variables start with"),
        ("a(?x,?y) :- b(?x)", r"\?y is in the head"),
        (r'a(?x) :- b(?x,"c:\d")', "backslash twice"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_clause(text)


def test_prolog_quotes_names_and_tables_heads():
    clause = Clause(Atom("in", (X, "O'Hare\\é). halt")), (Atom("Near", (X, Variable("z"))),))
    lines = to_prolog([Rule(clause, 0.5)]).splitlines()
    assert lines[0] == ":- table (in)/2."
    assert lines[-1] == r"in(X, 'O\'Hare\\\xe9\). halt') :- 'Near'(X, _).  % 0.500"
