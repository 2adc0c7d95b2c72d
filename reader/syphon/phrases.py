"""Just enough grammar for Hearst patterns: which phrase is the label, the subject, the rest of a list."""

import numpy as np

from ontology.arrays import Flags, Ints
from reader.text.lists import Lists

_KIND_NOUNS = (
    *("species", "subspecies", "genus", "genera", "family", "families", "variety", "varieties", "class"),
    *(f"{noun}{s}" for noun in ("kind", "type", "sort", "form", "breed", "example") for s in ("", "s")),
    *("classes", "subfamily", "order", "group", "name", "number"),
)
_DOUBTS = (
    *("myth", "misconception", "fallacy", "rumour", "rumor", "lie", "false", "untrue", "unlikely"),
    *("deny", "denies", "denied", "doubt", "doubts", "doubted"),
)
_CONJUNCTIONS = ("that", "because", "although", "though", "while", "whereas", "since")
_POINTING_WORDS = ("this", "that", "these", "those", "each", "every", "no", "another", "such", "one", "both")


class Phrases(Lists):
    """Where no phrase fits, a method answers with row -1."""

    def is_whole(self, rows: Ints) -> Flags:
        """Whether a phrase names a thing alone: not "the destruction of X", "its cats" or "physicist X"."""
        incomplete = (
            self.says(rows + 1, "of") | self.possessed[rows] | self.opens_with(rows, *_POINTING_WORDS)
        )
        incomplete |= self.ends_with(rows, "species", "subspecies", "genus")
        return self.proper[rows] | ~(incomplete | self.holds(self.is_phrase, rows + 1))

    def before_comma(self, rows: Ints) -> Ints:
        """The chunk before each row, stepping over a comma, dash or bracket."""
        return rows - 1 - self.says(rows - 1, ",", "(", "—", "–")

    def governor(self, rows: Ints) -> Ints:
        """ "Cities" for "France" in "cities in France" or "cities found in France"; else the row itself."""
        above = rows - 2 - self.is_tagged(rows - 2, "VBN VBG JJ")
        hangs = self.is_tagged(rows - 1, "IN TO") & self.holds(self.is_phrase, above)
        return np.where(hangs, above, rows)

    def label_ending_at(self, rows: Ints) -> Ints:
        """The class of the examples that follow: "cities" in "cities of the old world such as"."""
        plural = self.common & self.plural
        indefinite = self.holds(self.common, rows) & ~self.opens_with(rows, "the")
        kind_of = self.says(rows - 1, "of") & self.ends_with(rows - 2, *_KIND_NOUNS)
        above = self.governor(rows)
        higher = self.governor(above)
        choices = [
            self.holds(plural, rows) | (self.holds(self.common, rows) & kind_of),
            self.holds(plural, above) & self.holds(self.is_phrase, rows),
            self.holds(plural, higher) & self.holds(self.is_phrase, rows),
            indefinite & ~(self.is_tagged(rows - 1, "IN TO") & self.says(rows + 1, ",")),
        ]
        return np.select(choices, [rows, above, higher, rows], -1)

    def label_heading(self, verbs: Ints) -> Ints:
        """The head of each verb's subject: "sharks" in "sharks dangerous to humans include"."""
        rows = verbs - 1 - self.says(verbs - 1, "here", "there")
        rows = self.governor(self.governor(self.governor(rows - self.is_tagged(rows, "VBN"))))
        governed = self.is_tagged(rows - 1, "IN TO VB VBG VBP VBZ") & ~self.says(rows - 1, *_CONJUNCTIONS)
        is_subject = self.holds(self.common, rows) & (self.holds(self.opens_sentence, rows) | ~governed)
        return np.where(is_subject, self.label_starting_at(rows), -1)

    def label_starting_at(self, rows: Ints) -> Ints:
        """The "bird" of "a bird", "a genus of birds", "one of the birds" or "any of two kinds of bird"."""
        rows = rows + self.says(rows, "among") + (self.says(rows, "the") & self.is_tagged(rows + 1, "JJS"))
        for _ in range(2):
            partitive = self.says(rows, "one", "any") | self.is_tagged(rows, "JJS")
            partitive |= self.ends_with(rows, *_KIND_NOUNS)
            of = self.says(rows + 1, "of") | (self.says(rows + 1, "for") & self.ends_with(rows, "name"))
            rows = np.where(partitive & of & self.holds(self.common, rows + 2), rows + 2, rows)
        capitalised = self.holds(self.proper, rows) & self.opens_with(rows, "a", "an")  # "a Rear Admiral"
        return np.where(self.holds(self.common, rows) | capitalised, rows, -1)

    def subject_of(self, verbs: Ints) -> Ints:
        """ "Y" in "Y is", "Y, which is" and "Y, also called Z, is"; nothing in "the economy of Y is"."""
        start = self.sentence_start[verbs]
        relative = self.says(verbs - 1, "which", "who") & self.says(verbs - 2, ",")
        interrupted = self.says(verbs - 1, ",") & self.says(start + 1, ",")
        qualified = (verbs == start + 3) & self.says(start + 1, ",") & self.proper[start]
        rows = np.select([relative, interrupted | qualified], [verbs - 3, start], verbs - 1).clip(0)
        in_series = (
            self.says(rows - 1, ",") & self.holds(self.proper, rows - 2) & self.says(verbs, "is", "was")
        )
        in_series &= ~self.holds(self.ends_introduction, rows - 1)
        opens_clause = ~in_series & (
            self.opens_sentence[rows]
            | self.is_tagged(rows - 1, ", : CC WRB")
            | self.says(rows - 1, *_CONJUNCTIONS)
        )
        fits = self.is_phrase[rows] & np.where(relative, self.proper[rows], opens_clause)
        is_doubted = self.ends_with(rows - 2, *_DOUBTS) | self.says(rows - 2, *_DOUBTS)
        fits &= ~self.says(rows - 1, "nor") & ~(self.says(rows - 1, "that") & is_doubted)
        return np.where(fits, rows, -1)
