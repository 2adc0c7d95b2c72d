from types import SimpleNamespace

import numpy as np
import polars as pl

from ontology.model import Category, Ontology, Relation
from reader.weighing.prior import prior
from reader.weighing.relations import Shape
from reader.weighing.tally import Values

COLUMNS = ["predicate", "subject", "object", "believed", "seed", "evidence"]
ONTOLOGY = Ontology({"place": Category("place")}, {"speaks": Relation("speaks", "place", "place")})


def priors(rows):
    """For a corpus whose text gives no name a label."""
    learner = SimpleNamespace(
        ontology=ONTOLOGY,
        names=SimpleNamespace(with_items=lambda facts: facts.with_columns(item=0), attested=np.array([10.0])),
        hints=SimpleNamespace(
            purity=lambda *ranking: 1,
            doubt=lambda *ranking: 0,
            of=lambda name: Values(np.zeros(0), np.zeros(0)),
        ),
        shape=lambda name: Shape(0.5, 0),
    )
    return prior(learner, pl.DataFrame(rows, COLUMNS, orient="row").with_columns(unlabelled="evidence"))


def drift(seed_evidence, learned):
    seeds = [("place", f"seed {number}", "", True, True, seed_evidence) for number in range(5)]
    return priors(seeds + [("place", str(number), "", True, False, 5.0) for number in range(learned)])[
        "drift"
    ][-1]


def test_a_category_that_has_left_its_seeds_behind_is_held_back_the_more_it_grows():
    assert drift(seed_evidence=4.0, learned=2000) == 0
    assert drift(seed_evidence=0.0, learned=0) == 0
    assert drift(seed_evidence=0.0, learned=2000) < drift(seed_evidence=0.0, learned=20) < -1


def test_a_value_far_behind_the_best_is_doubted_and_an_equal_one_is_not():
    values = {
        ("Canada", "English"): 8.0,
        ("Canada", "French"): 8.0,
        ("Canada", "Welsh"): 3.0,
        ("Wales", "Welsh"): 3.0,
    }
    english, french, doubtful, alone = priors(
        [("speaks", *pair, False, False, e) for pair, e in values.items()]
    )["prior"]
    assert english == french == alone > doubtful + 2
