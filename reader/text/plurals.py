"""Singular and plural forms of lower-case nouns, from their spelling alone."""

import re
from functools import lru_cache

from reader.text.words import word_set

_IRREGULAR = dict(
    pair.split(":")
    for pair in word_set("""
    men:man women:woman children:child geese:goose mice:mouse lice:louse feet:foot teeth:tooth oxen:ox
    wolves:wolf calves:calf halves:half elves:elf shelves:shelf selves:self leaves:leaf loaves:loaf
    thieves:thief sheaves:sheaf hooves:hoof scarves:scarf dwarves:dwarf wharves:wharf knives:knife wives:wife
    lives:life fungi:fungus cacti:cactus nuclei:nucleus radii:radius stimuli:stimulus alumni:alumnus
    octopi:octopus hippopotami:hippopotamus loci:locus foci:focus bacilli:bacillus bacteria:bacterium
    phenomena:phenomenon criteria:criterion taxa:taxon genera:genus phyla:phylum spectra:spectrum
    strata:stratum curricula:curriculum millennia:millennium mitochondria:mitochondrion corpora:corpus
    larvae:larva algae:alga antennae:antenna vertebrae:vertebra formulae:formula nebulae:nebula pupae:pupa
    supernovae:supernova indices:index matrices:matrix vertices:vertex appendices:appendix crises:crisis
    analyses:analysis theses:thesis hypotheses:hypothesis diagnoses:diagnosis oases:oasis neuroses:neurosis
    parentheses:parenthesis syntheses:synthesis psychoses:psychosis prostheses:prosthesis quizzes:quiz
    plateaux:plateau helices:helix vortices:vortex codices:codex testes:testis irises:iris lorises:loris
    ibises:ibis mantises:mantis metastases:metastasis chilies:chili chillies:chilli monies:money
    """)
)
_PLURAL_OF = {single: plural for plural, single in _IRREGULAR.items()}
_IRREGULAR_ENDING = re.compile(r"(?:wom|m)en$|children$|mice$|wolves$|knives$|wives$|shelves$")
# Taggers go by endings, and take "geese" for an adjective and "cacti" for an adverb.
HIDDEN_PLURALS = frozenset(word for word in _IRREGULAR if not word.endswith("s"))
# No word without one of these endings is changed by `singular`.
PLURAL_ENDING = f"(?:s|{'|'.join(sorted({word[-3:] for word in _IRREGULAR}))})$"

# End like plurals, but are singular or have no singular of the same sense.
_INVARIANT = word_set("""
    series species subspecies miniseries news means diabetes herpes measles mumps rabies scabies rickets
    shingles caries feces faeces billiards darts checkers draughts headquarters crossroads barracks gallows
    scissors trousers clothes molasses gas biogas atlas canvas alias bias pancreas sassafras chaos cosmos
    ethos pathos asbestos rhinoceros thermos kudos lens biceps triceps forceps corps yes politics
    omen amen abdomen specimen regimen stamen semen lumen acumen albumen bitumen hymen ramen rumen foramen
    yemen pumice dolmen nomen cognomen praenomen sapiens glans jeans overseas
""")
# Take only -s, though the rules would cut off more or nothing.
_TAKE_S = word_set("""
    cookie movie brownie calorie prairie zombie rookie smoothie goalie hippie collie genie pixie sortie
    selfie veggie hoodie birdie newbie indie budgie lingerie reverie menagerie magpie necktie auntie bogie
    talkie oldie beanie sweetie pastiche refuse alkali harmonic ceramic diacritic paramedic medic
    hypnotic metric
    shoe horseshoe snowshoe toe oboe canoe foe hoe aloe floe woe roe sloe doe mistletoe
    ache headache toothache backache niche cache quiche avalanche moustache mustache cliche psyche brioche
    use disuse abuse excuse fuse muse ruse misuse recluse hypotenuse mousse impasse posse crevasse axe
    menu emu gnu guru tutu haiku bayou caribou tofu kudu zebu bureau plateau chateau tableau
    ski taxi kiwi rabbi safari alibi bikini deli chili tsunami okapi martini salami yogi khaki wiki
    critic clinic topic fabric republic relic lyric comic epic mosaic mimic picnic tunic cleric heretic
    antibiotic narcotic analgesic anesthetic anaesthetic diuretic antiseptic antipsychotic plastic
    characteristic epidemic pandemic academic skeptic sceptic mystic fanatic alcoholic tactic cosmetic
""")
_TAKE_ES = re.compile(r"(?:ss|sh|ch|x|zz|tz|[^aeo]us|[^o]o)es$")
_NOT_PLURAL = re.compile(r"(?:ss|us|is|ics|'s|[^a-z0-9é]s)$")


@lru_cache(maxsize=1 << 17)
def singular(word: str) -> str:
    """The singular of a noun; any other word as it is."""
    if "-" in word:
        front, _, last = word.rpartition("-")
        return f"{front}-{singular(last)}"
    if word in _INVARIANT:
        return word
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if ending := _IRREGULAR_ENDING.search(word):
        return word[: ending.start()] + _IRREGULAR[ending[0]]
    if not word.endswith("s") or len(word) < 4:
        return word
    if word[:-1] in _TAKE_S:
        return word[:-1]
    if _NOT_PLURAL.search(word):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if _TAKE_ES.search(word) or (word.endswith("ses") and word[:-2] in _INVARIANT):
        return singular(word[:-2])
    return singular(word[:-1])


def plural(word: str) -> str:
    """The plural of a singular noun. A word that is already plural stays."""
    if word == "person":
        return "people"
    if word in _PLURAL_OF:
        return _PLURAL_OF[word]
    if singular(word) != word or word.endswith(("ics", "ies", "news")):
        return word
    if word.endswith("man") and not word.endswith(("human", "shaman", "caiman", "talisman")):
        return word[:-3] + "men"
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    if re.search(r"(?:s|sh|ch|x|z|[mt]ato|hero|volcano|echo|torpedo|mosquito)$", word):
        return word + "es"
    return word + "s"
