"""The numbers that discovery rests on. docs/discovering.md explains the measures."""

CATEGORIES, RELATIONS = 60, 30  # proposed at most, by default
FEWEST_SEEDS, MOST_SEEDS = 10, 15
MOST_LABELS = 4

# Kinds
MOST_TERMS = 1500  # the commonest, of which the kinds are chosen
CONSIDERED = 120  # kinds at least, even if fewer are asked for: the others show which names are ambiguous
FEWEST_REPEATED = 3  # names that two documents call by a term
LEAST_SHARE_OF_HEAD = 0.4  # "programming language" is a term, and "major city" is not
LEAST_COHERENCE = 0.11  # of a kind: "city" has 0.35, and "destination" 0.02
LEAST_LABEL_COHERENCE = 0.04  # of a second label, which shares its names with the first
MUTUAL_INCLUSION = 0.38  # of two synonyms, each in the other
SYNONYMY = 0.09  # the likeness of two words, times the root of their mutual inclusion
SUBCLASS, LEAST_ASYMMETRY = 0.4, 2  # a kind's inclusion in its parent, and that against the reverse
OVERLAP = 0.12  # the inclusion, either way, at which two kinds do not exclude each other
PERSONAL_SHARE = 0.7  # of the pronouns that stand for a name, or of the names of a kind

# Members
LEAST_PURITY, SEED_PURITY = 0.6, 0.8
LEAST_LABELLING = 0.15  # a member's hits, against the root of its documents
PLAINNESS = 0.2  # in a seed's merit, the power of the share of its documents that label it

# Relations
MOST_PHRASES = 1000  # with their types: the commonest, which are clustered
FEWEST_SHARED = 3  # names on which two phrases are compared
LEAST_CONSISTENCY = 0.08
LEAST_VALUE_CONSISTENCY = 0.6  # "born in" fixes a date, and "won in" does not
LEAST_SHARE_OF_LEADER = 0.5  # a second label's consistency, against that of the first
LEAST_SELF_AGREEMENT = 0.5  # assumed in comparisons, or phrases that agree with nothing would seem alike
SAME_RELATION, SAME_MEANING = 0.5, 0.7  # a phrase that reaches only the first is no label
FUNCTIONAL, SYMMETRIC = 0.8, 0.6
NARROWER_TYPE = 0.6  # the share of a relation's arguments that makes a subclass its type
MOST_SEEDS_OF_AN_OBJECT = 2
MOST_RELATIONS_OF_A_PHRASE = 3

# Extending a run
FEWEST_DRIFTED = 3  # beliefs that are better called by a rival's labels
DRIFTED_TYPICALITY = 0.5  # the share of all their labels that are the rival's
