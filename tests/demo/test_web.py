import json

from ontology.fact import Fact
from ontology.load import load_ontology
from ontology.values import date_key
from reader.demo.pages import NOTICE
from reader.demo.web import write_demo
from reader.demo.world import load_world


def test_the_seed_decides_the_web(tmp_path):
    first, again, other = (
        write_demo(tmp_path / str(number), seed).corpus.read_bytes() for number, seed in enumerate((0, 0, 1))
    )
    assert first == again != other


def test_every_page_says_that_it_is_generated(tmp_path):
    pages = [json.loads(line) for line in write_demo(tmp_path).corpus.read_text().splitlines()]
    assert len({page["url"] for page in pages}) == len(pages) > 1000
    assert all(NOTICE in page["html"] and "{" not in page["html"] for page in pages)


def test_seeds_are_true_and_rumours_are_not(tmp_path):
    ontology, world = load_ontology(write_demo(tmp_path).ontology), load_world()
    seeds = {Fact(name, seed) for name in ontology.categories for seed in ontology.members(name)}
    seeds |= {Fact(name, *pair) for name, relation in ontology.relations.items() for pair in relation.seeds}
    seeds, truths = ({(p, s, date_key(o) or o) for p, s, o in facts} for facts in (seeds, world.truths()))
    rumours = {Fact(name, *pair) for name, link in world.links.items() for pair in link.rumours}
    assert seeds < truths
    assert rumours and not rumours & world.truths()
