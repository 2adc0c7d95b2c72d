import json

import pytest

from reader.index.build import build_index

ONTOLOGY = """
categories:
  animal: {}
  mammal: {parents: [animal]}
  bird: {parents: [animal]}
"""

SENTENCES = [
    "The forest shelters mammals such as otters, badgers, foxes and rodents.",
    "Hunters trapped mammals including foxes, otters and rodents.",
    "Badgers, rodents and other mammals dig there.",
    "The barn holds rodents such as voles.",
    "The lake draws birds such as herons, storks and swans.",
    "Poachers shot birds including swans and herons.",
    "The zoo keeps animals such as herons, otters and birds.",
    "The park has animals such as weasels.",
    "We counted otters, weasels, badgers and foxes.",
    "The trap caught foxes, badgers, weasels and otters.",
    "Farmers sell goods from animals such as leather.",
    "Cobblers need materials such as leather, rubber and cork.",
    "He toured cities such as Lisbon and Porto.",
]


def index_of(sentences, folder):
    corpus = folder / "corpus.jsonl"
    pages = (
        {"url": f"http://example.org/{n}", "title": "", "text": text} for n, text in enumerate(sentences)
    )
    corpus.write_text("\n".join(map(json.dumps, pages)))
    return build_index([corpus], folder / "index")


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    return index_of(SENTENCES, tmp_path_factory.mktemp("animals"))


@pytest.fixture
def ontology_file(tmp_path):
    path = tmp_path / "animals.yaml"
    path.write_text(ONTOLOGY)
    return path
