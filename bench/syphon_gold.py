"""Gold classes for biosphere.owl's animals, from WordNet 3.0 (Princeton; Debian's wordnet-base)."""

from collections import defaultdict
from pathlib import Path

from reader.evaluation.grading import fold

WORDNET = Path("/usr/share/wordnet")
_ANIMAL_FILE = "05"  # the lexicographer file noun.animal

# Each class's WordNet word. The paper leaves out ExoticSpecies and IndigenousSpecies as too subjective.
WORDS = {
    **{
        name: name.lower()
        for name in (
            *("Amphibian", "Arachnid", "Arthropod", "Bird", "Centipede", "Coral", "Crustacean", "Echinoderm"),
            *("Fish", "Flatworm", "Insect", "Invertebrate", "Livestock", "Mammal", "Millipede", "Mollusk"),
            *("Poultry", "Reptile", "Roundworm", "Sponge", "Vertebrate", "Zooplankton", "Human"),
        )
    },
    "Anemone": "sea_anemone",
    "Dairy": "dairy_cattle",
    "SegmentedWorm": "segmented_worm",
}


def animal_gold() -> dict[tuple[str, str], set[str]]:
    """For each name of a kind of animal, the nearest classes above any of its senses."""
    files, parents = {}, defaultdict(list)
    for line in _entries("data.noun"):
        fields = line.partition(" | ")[0].split()
        files[fields[0]] = fields[1]
        parents[fields[0]] = [fields[at + 1] for at, field in enumerate(fields) if field == "@"]
    senses = {fields[0]: fields[-int(fields[2]) :] for fields in map(str.split, _entries("index.noun"))}
    classes = {
        next(s for s in senses[word] if files[s] == _ANIMAL_FILE): name for name, word in WORDS.items()
    }
    classes[senses["animal"][0]] = "Animal"

    def nearest(synset: str) -> set[str]:
        return {classes[synset]} if synset in classes else set().union(*map(nearest, parents[synset]))

    gold = defaultdict(set)
    for word, synsets in senses.items():
        for synset in synsets:
            if found := nearest(synset):
                gold[fold(word.replace("_", " ")), ""] |= found
    # A farm animal is as much a mammal or a bird.
    implied = {"Livestock": "Mammal", "Dairy": "Mammal", "Poultry": "Bird"}
    return {
        name: (found - {"Animal"} or found) | {implied[c] for c in found & implied.keys()}
        for name, found in gold.items()
    }


def _entries(name: str) -> list[str]:
    return [line for line in (WORDNET / name).read_text().splitlines() if not line.startswith(" ")]
