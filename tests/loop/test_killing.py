import macroreader
from tests.index.killing import kill_at_random_moments
from tests.loop.helpers import exported, learned

ONTOLOGY = """
categories:
  city: {seeds: [Paris, Berlin, Rome, Madrid]}
  country: {seeds: [France, Germany, Italy, Spain]}
relations:
  capital_of: {domain: city, range: country, seeds: [[Paris, France], [Berlin, Germany], [Rome, Italy]]}
"""


def test_a_run_killed_at_random_moments_ends_the_same(demo, tmp_path):
    ontology = tmp_path / "ontology.yaml"
    ontology.write_text(ONTOLOGY)

    def command(number):
        return [
            "run",
            ontology,
            "--index",
            demo.index.path,
            "--iterations",
            2,
            "--out",
            tmp_path / str(number),
        ]

    count = kill_at_random_moments(command)
    runs = [macroreader.KnowledgeBase(tmp_path / str(number)) for number in range(count)]
    assert len(learned(runs[0])) > 50 and len(set(map(exported, runs))) == 1
