"""Every number of the default learner that is not fitted. Each serves all predicates and sources."""

# Promotion

CATEGORY_BAR, RELATION_BAR = 0.8, 0.87
"""The confidence that promotion takes. Both keep about 19 facts in 20 true. The weights are fitted to gold
lists that lack many rare names, so a name's confidence is the lower for the same truth."""

STATED_CATEGORY_BAR, STATED_RELATION_BAR = 0.6, 0.65
"""The confidence that it takes to keep a fact that one passage states. It teaches little, so less will do."""

MOST_LAPSES = 2
"""A fact that has lost its standing so often does not get it back, or it could come and go for ever."""

CATEGORY_MARGIN, RELATION_MARGIN = 0.03, 0.08
"""A belief stays this far below the bar, so that one on the line does not come and go. A pair's
confidence moves in larger steps than a name's."""

NEAR_CONFIDENCE = 0.5
"""A name that is likelier than not may be a relation's argument, which could lift it over the bar. Such a
pair teaches its relation, by its confidence: ten seeds seldom make any pair sure at once."""

OBJECTED_SCORE = 0.7
"""Rules look for contradictions only in proposals this good. Worse ones would not be promoted anyway."""

AGREEING_EVIDENCE = 0.1
"""The least evidence by which a source speaks for a fact. Less is what chance gives."""

UNFITTED_WEIGHT = 0.5
"""For a term that was not fitted, such as a user's source. Sources err alike, so log-odds count half."""

HIGHEST_SCORE = 0.998
"""A source's own probability is capped, so that no one source makes a fact certain."""

HIGHEST_CONFIDENCE = 0.9999
"""1 is for what the user gave."""

GROWTH, FIRST_STEP = 2, 10
"""An iteration adds at most GROWTH beliefs for each that a predicate has, and FIRST_STEP more, so that the
best candidates teach before the doubtful ones are judged."""

SECOND_SENSE_CONFIDENCE, SECOND_SENSE_SOURCES = 0.95, 3
"""What it takes to break an exclusion, unless the text tells the two senses apart. A second sense is far
rarer than a mistake."""

# Feature precision

SMOOTHING = 1.5
"""Non-members that join every feature, so that one right of one is not perfect."""

EVEN_SHARE = 0.4
"""The share of the members' own precision that is evidence neither way. Newcomers are less typical.
It is at least the members' share of all names, which a feature of no use would have."""

LEAST_LIKENESS, MOST_LIKENESS = 0.05, 2
"""The range of a precision, against the members' own, beyond which it says nothing further."""

NOISE_SHARE = 0.3
"""So much of a random feature's precision is added on both sides of the comparison, so that differences
between precisions near chance say little."""

HALF_AMOUNT = 1
"""This many occurrences give half the evidence that very many would."""

HIGHEST_PRECISION = 0.97
"""Even a feature that never failed misreads a few passages."""

NEGATIVE_WEIGHT = -2
"""A rejected fact outweighs the lookalike that led to it."""

HALF_ATTESTED = 5
"""A name in this many documents counts half against a feature. A rarer one may be an unknown member."""

DESCRIBED_SHARE = 0.75
"""Of how much a name counts against a feature, the part that comes from the text saying what it is."""

SHORTLIST, SHORTLIST_PER_MEMBER = 1000, 4
"""How many candidates a kind of feature proposes: room for more than GROWTH could admit."""

# Vectors

VECTOR_EXAMPLES, VECTOR_OTHERS = 1500, 20000
"""The most examples of each category, and other names, that a regression learns from. They bound its time."""

VECTOR_PENALTY, SEED_PENALTY = 3, 300
"""The ridge, in squared lengths of a name's vector. Ten seeds can show little more than their mean."""

# Evidence that is kept

CITED_SHARE = 0.5
"""A feature less precise than this share of an item's best one is not worth citing."""

MOST_CITATIONS, MOST_SUPPORTERS = 3, 5
"""Kept for each source of a fact, and for each pattern: enough to check it by eye."""

FEWEST_REFUSALS_KEPT, REFUSALS_QUOTED = 300, 5
"""For each predicate, the next iteration sees this many refused candidates and one more for each belief.
Only the very best are quoted, since quoting is slow."""

CANDIDATE_CITATIONS = 2
"""Of each source, for every refused candidate. Only their places are kept, to be quoted on request."""

MOST_INFERENCES_KEPT = 5000
"""Facts that only a rule supports are kept apart, so that they do not crowd out the near misses."""

# Names

WELL_ATTESTED = 20
"""In this many documents a name is surely no misspelling or fragment."""

TITLE_DOCUMENTS = 2
"""A page about a name attests it like this many documents."""

LEAST_COHESION = 0.003
"""The share of its first word's phrases that makes a common phrase a term: "polar bear", not "adult bear"."""

# Weak labels and drift

HALF_DESCRIBED = 1.5
"""Labels of this weight make it half known what a name is."""

SURE_LABEL_SHARE = 0.3
"""Names that get a category's label this often, among all their labels, show how much the text uses it."""

EXPECTED_LABEL_SHARE = 0.5
"""A member is expected to get this share of their labels, since they were chosen for having many."""

CORE_SHARE, SMALLEST_CORE = 0.3, 30
"""A category's core is its best candidates: this share of the number that have its label, and enough for a
rate."""

FEWEST_LABELLED = 10
"""With fewer labelled names, labels cannot guard a category."""

LEAST_PURITY = 0.05
"""Below this the rate of labels is noise."""

FEWEST_SEEDS = 5
"""Fewer seeds say too little of a label's senses."""

OTHER_SENSE_LIKENESS = 0.62
"""A compound label means something else if its names are so much less like the seeds than the label's are."""

OTHER_SENSE_SHARE = 0.15
"""A name with this share of its labels in another sense is no example: the rest are often the short form."""

FEWEST_IN_SENSE = 3
"""Well-seen names that a compound label needs to be judged as a group."""

NARROWER_SHARE, NARROWER_USE = 0.2, 0.3
"""A label is narrower than the category's if this share of what it is called is the category's label, and it
counts as the category's own if the seeds get it this often, against the category's label."""

SENSE_SHARPNESS = 6
"""The power of the likenesses by which two senses share a document. They seldom differ by more than half."""

CLEAR_SENSE = 0.85
"""A document that gives neither sense this share states nothing of the name. It is about other things."""

# The types of arguments

MOST_USES = 16
"""So many of a name's links show its type. More would say little more, and rare names have fewer."""

FEWEST_SHARING = 3
"""A feature of fewer names tells nothing of others."""

ENDING_LETTERS = 3
"""Enough for "-ine" and "-ton"."""

TYPING_MEMBERS, TYPING_OTHERS = 4000, 10000
"""The most beliefs and other names that a category's classifier learns from, which bounds its time."""

GRADE_QUANTILES = (0.3, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98, 0.995)
"""Where the grades of likeness part. They are finest at the top, where a small category's members are."""

MOST_SLOTS, GRADED_NAMES = 20000, 200000
"""Rarer cores than these are typed together, and so many names settle the quantiles. Both only bound time."""

MOST_FILLERS = 300
"""So many of a slot's names show its share of members to within a few points."""

USUAL_MEMBER_SHARE = 0.1
"""Of a slot that has too few names to tell."""

TYPING_ROUNDS = 12
"""Of EM. The shares that matter have settled by then."""

TYPE_LOG_ODDS = (-2.5, 2)
"""A name's category is hopeless below the first, and as good as believed at the second."""

LABELLED_SLOT_ODDS = 6
"""Of the names beside one of a relation's labels, at least so many are of its type for each that is not."""

MOST_STRAYS = 0.5
"""At most this share of the unknown names in a category's purest slots are something else."""

LEAST_TYPE = 0.2
"""An argument less likely than this to be of its type makes no statement."""

# Statements

TOLERANCE = 0.4
"""A path with a label is doubted only below this share of the hits that are due. Its pairs may
be rarer than others, and so less often repeated."""

REFERENCE_ERRORS = 0.25
"""Of the labelled statements that miss a known partner, the share that are errors, not further partners."""

CHANCE = 0.5
"""The standard errors by which the hits of a path with no label are doubted."""

TELLING_SIDE = 0.75
"""A side tests paths if it hits at least this often, against the other. A country has too many cities."""

CORE_SMOOTHING, PATH_SMOOTHING = 2, 4
"""How many tests weigh as much as what is assumed: that a core is right if it has a label and otherwise
wrong, and that a path is as precise as its core."""

PATH_ROUNDS = 2
"""After the seeds and the labels' pairs, so often do other paths' pairs test more. More changes little."""

TEACHING_STATEMENT, TEACHING_TYPES = 0.8, 0.6
"""What it takes for a statement to give a pair that tests other paths. Errors here would multiply."""

CLEAR_STATEMENT = 0.65
"""A link less likely than this to state a relation is no evidence for it, however often it is repeated."""

MANNER_DOUBT = 0.03
"""For each step from the plainest manner. It only orders a fact's statements, to quote the plainest first."""

LEAST_DIRECTION_SUPPORT = 0.5
"""The weight of known pairs that it takes to say which way a label points. With less, the types say."""

CLEAR_DIRECTION = 0.6
"""Where no pair has tested a label, it points the way in which this share of its links fit the types."""

FEWEST_SEED_HITS = 1.5
"""Without a useful label, a core must give so many seeds. One may be chance."""

RIVAL_PRECISION = 0.4
"""A path that gives another relation's pairs this often may as well be stating that one."""

# Relations

UNJUDGED_RELIANCE = 0.01
"""A pair that no belief confirms or contradicts counts next to nothing against a feature."""

# Aliases

LEAST_ALIAS_SHARE = 0.7
"""Of the statements about an alias, the part that must point to one name."""

LEAST_LINK_SHARE, FEWEST_LINKS = 0.5, 2
"""How many of the links with an alias as their text must lead to its name. One may be a mistake."""

LEAST_SHARED_DOCUMENTS = 0.3
"""A surname stands for one full name if that is in this share of its documents."""

EXPLAINED_AT_ONCE, SCORED_AT_ONCE = 100_000, 2000
"""Refused candidates, and names' vectors. These only bound memory."""
