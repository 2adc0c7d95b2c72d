"""Every number of the micro-reader that is not fitted. Each serves all categories and corpora."""

# What it learns from. These only bound time and memory.

SAMPLE_TOKENS, SAMPLE_NAMES, SAMPLE_MENTIONS = 6_000_000, 40_000, 100_000
MOST_PHRASES = 500_000

AMPLE_MENTIONS = 20
"""A name counts by its mentions up to this many: a rare one's vectors and labels are mostly noise."""

SMALL_CLASS = 2000
"""The members of a class with fewer are the likelier to be in the sample."""

# Examples

DOUBTFUL_WEIGHT, UNKNOWN_WEIGHT = 0.5, 0.1
"""Against a belief's: of a stated fact or a weak label, and of a name that the run says nothing of."""

LEAST_LABEL_SHARE = 0.3
"""A name is an example of a category if this share of what the text calls it is the category's label."""

ROUNDS, SURE_MEMBER, SURE_OTHER = 3, 0.7, 0.9
"""Of self-training, and how likely a class, or "none", must be for a name to be its example in the next."""

# Regression

TEACHER_PENALTY, WORDING_PENALTY, SURROUNDINGS_PENALTY = 5, 1, 50
"""On the squares of the weights. One mention's surroundings say least, and are held back most."""

CURVATURE, MOST_STEPS, LEAST_GAIN = 0.02, 25, 1e-3
"""The usual second derivative of an example's loss, and when L-BFGS stops. More steps type no better."""

CONTEXT_REACH = 4
"""Words on each side of a span."""

TOPIC_SCALE, HALF_TOPIC = 3, 4
"""A document's mean vector is about so many times shorter than a word's. So many words show half of it."""

# Reading

LABEL_LOG_ODDS, LISTED_LOG_ODDS = 3, 1.5
"""For the category that its document calls a name by, and for that of its neighbour in a list."""

HIGHEST_KNOWN = 0.99
"""The knowledge base's confidence counts up to this: even a seed's name may mean something else."""

LONG_WORD = 14
"""A longer word is likelier to be a term, up to so many letters."""

LEAST_SHARE = 1e-3
"""A class is never taken to be less likely than this."""

LEAST_ARGUMENT, LEAST_MENTION, LEAST_RELATION = 0.05, 0.35, 0.3
"""The confidence that it takes to be tried as an argument, and to be reported. F1 is highest where the bar
is half of it."""

LEAST_PATH = 0.02
"""A path that is less precise than this is not kept."""

HITS_AT_ONCE = 200_000
"""This only bounds memory."""
