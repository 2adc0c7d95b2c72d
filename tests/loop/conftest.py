import shutil
from functools import cache
from typing import NamedTuple

import pytest

import macroreader
from reader.demo.web import DemoFiles, write_demo
from tests.loop.helpers import indexed


class Demo(NamedTuple):
    files: DemoFiles
    ontology: macroreader.Ontology
    index: macroreader.Index

    def run(self, out, iterations, ontology=None, **options):
        return macroreader.run(ontology or self.ontology, self.index, out, iterations=iterations, **options)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    files = write_demo(folder)
    index = macroreader.build_index([files.corpus], folder / "index")
    return Demo(files, macroreader.load_ontology(files.ontology), index)


@pytest.fixture(scope="session")
def finished(demo, tmp_path_factory):
    """Runs of the demo, each made once."""
    return cache(
        lambda iterations, preset: demo.run(tmp_path_factory.mktemp("run"), iterations, preset=preset)
    )


@pytest.fixture
def own_run(finished, tmp_path):
    """Gives a copy of a run of the demo, for the test to change."""

    def copy(iterations=2, preset="default"):
        return macroreader.KnowledgeBase(
            shutil.copytree(finished(iterations, preset).folder, tmp_path / "run")
        )

    return copy


@pytest.fixture(scope="session")
def bare_index(tmp_path_factory):
    """A few names, and nothing from which a built-in source could learn."""
    text = "Yesterday we met Ann. Then came Bob. Nobody saw Cyd. We like Dee. They thanked Eve. I know Fay."
    return indexed(tmp_path_factory.mktemp("bare"), text)
