"""What pronouns, surnames, abbreviations and "the film" stand for.

A pronoun or a description is taken only for the page's subject or for a name in its own sentence, so that a
quotation and its page's title always show who is meant.
"""

from functools import cached_property

import numpy as np
import polars as pl

from ontology.arrays import Flags, Ints, changes, latest, locate, marked, pair, unique
from ontology.links import Reference
from reader.syntax.clauses import Clauses
from reader.syntax.constituents import Kind
from reader.text.arrays import after, before
from reader.text.words import PARTICLES, PREPOSITIONS

_OPENING_SENTENCES = 3  # a repeated title or a byline may come before the definition
_LEAD_SENTENCES = 8  # in which the pronouns show whether the page is about a person
_NO_PERSON, _MAN, _WOMAN = range(3)
HE, SHE, IT = ("he", "his", "him"), ("she", "her"), ("it", "its")
_SMALL_WORDS = "|".join(sorted({*PREPOSITIONS, *PARTICLES, "a", "an", "the", "and"} - {"&"}))


class References:
    """For each constituent: the `form` that it stands for, by which `manner`, and the `host` of an aside."""

    def __init__(self, clauses: Clauses, documents: Ints, titles: pl.DataFrame) -> None:
        """`documents` has a row for each sentence, and `titles` the form of each document's subject."""
        self._clauses, self._groups = clauses, clauses.groups
        self._text = text = clauses.groups.text
        self._document = documents[text.sentence]
        self._position = (np.arange(len(documents)) - latest(changes(documents)))[text.sentence]
        self.forms = pl.concat(
            [text.forms, titles.select("key", "common_key").with_columns(is_value=False, head=-1)],
            how="diagonal_relaxed",
        )
        self.form, self.manner = (
            text.form.astype(np.int64),
            np.full(len(text.kind), Reference.NAMED, np.uint8),
        )
        self._is_name = text.is_a(Kind.NAME)
        self._subjects = unique(clauses.rows[clauses.subject[clauses.finite & (clauses.subject >= 0)]])
        self._page = np.full(len(titles), -1)
        self._defined = self._find_pages(titles["key"])
        self._gender = self._genders()
        self._abbreviations()
        self._short_names()
        self._descriptions()
        self._pronouns()

    @cached_property
    def antecedent(self) -> Ints:
        """For each constituent, the first of its document that names what it stands for; or -1."""
        stands_in = self.manner > Reference.DEFINED
        keys, naming = pair(self._document, self.form.clip(0)), np.flatnonzero(~stands_in & (self.form >= 0))
        distinct, first = np.unique(keys[naming], return_index=True)
        antecedent, rows = np.where(stands_in, -1, np.arange(len(keys))), np.flatnonzero(stands_in)
        named, found = locate(distinct, keys[rows])
        antecedent[rows[found]] = naming[first[named]]
        return antecedent

    def _keys(self, rows: Ints) -> pl.Series:
        return self.forms["key"].gather(pl.Series(self.form[rows]).replace(-1, None))

    def _resolve(self, rows: Ints, forms: Ints, manner: Reference) -> None:
        self.form[rows], self.manner[rows] = forms, manner

    def _resolve_to_page(self, rows: Ints, manner: Reference) -> None:
        rows = rows[self._page[self._document[rows]] >= 0]
        self._resolve(rows, self._page[self._document[rows]], manner)

    def _find_pages(self, titles: pl.Series) -> Ints:
        """A page has a subject if an opening sentence is about its title. Gives those sentences' subjects."""
        text, subjects = self._text, self._subjects
        rows = subjects[(self._position[subjects] < _OPENING_SENTENCES) & (text.form[subjects] >= 0)]
        rows = rows[changes(text.sentence[rows])]
        early = np.flatnonzero((self._position < _OPENING_SENTENCES) & self._is_name)
        verbs = np.flatnonzero(text.finite)
        first_verb = np.zeros(len(text.kind), np.int64)
        first_verb[text.sentence[verbs[::-1]]] = verbs[::-1]
        early = early[early < first_verb[text.sentence[early]]]
        is_title = (self._keys(early) == titles.gather(self._document[early])).fill_null(False).to_numpy()
        title, own = (pl.col(name).str.to_lowercase().str.extract_all(r"\w+") for name in ("title", "own"))
        # A headline is no name, though it may begin with one.
        is_name = ~pl.col("title").str.replace_all(rf" (?:{_SMALL_WORDS})\b", "").str.contains(r" \p{Ll}")
        shares_a_word = (title.list.first() == own.list.first()) | (title.list.last() == own.list.last())
        table = pl.DataFrame({"title": titles.gather(self._document[rows]), "own": self._keys(rows)})
        alike = table.select((title == own) | (is_name & shares_a_word))
        is_named = np.isin(text.sentence[rows], text.sentence[early[is_title]]) & self._is_name[rows]
        rows = rows[alike.to_series().fill_null(False).to_numpy() | is_named]
        rows = rows[changes(self._document[rows])]
        self._page[self._document[rows]] = text.forms.height + self._document[rows]
        self._resolve_to_page(rows, Reference.DEFINED)
        # Brackets before the first verb are about the subject, whatever letters follow its name.
        is_defining = np.full(len(text.kind), -1)
        is_defining[text.sentence[rows]] = rows
        subject = is_defining[text.sentence[text.host]]
        is_early = (text.host >= 0) & (subject >= 0) & (text.host < first_verb[text.sentence[text.host]])
        self.host = np.where(is_early & (text.host >= subject), subject, text.host)
        return rows

    def _genders(self) -> Ints:
        """Whom each document is about, by the pronouns of its first sentences."""
        text, size = self._text, len(self._page)
        is_pronoun = text.is_a(Kind.PRONOUN) & (self._position < _LEAD_SENTENCES)
        he, she, it = (
            np.bincount(self._document[is_pronoun & text.says(w)], None, size) for w in (HE, SHE, IT)
        )
        rows = self._defined
        may_be = marked(
            size, self._document[rows[self._is_name[rows] & ~text.determined[rows] & ~text.quoted[rows]]]
        )
        return np.select([~may_be | (np.maximum(he, she) <= it), he >= she], [_NO_PERSON, _MAN], _WOMAN)

    def _abbreviations(self) -> None:
        """ "doxorubicin (DOX)" """
        text = self._text
        short = np.flatnonzero(before(text.host >= 0) & after(text.is_a(Kind.EDGE)) & (text.form >= 0))
        long = text.host[short - 1]
        table = pl.DataFrame(
            {"document": self._document[short], "key": self._keys(short), "long": self._keys(long)}
        )
        letters, words = (pl.col(name).str.to_lowercase() for name in ("key", "long"))
        fits = pl.col("key").str.contains(r"^[\w-]{0,3}\p{Lu}{2}[\w-]{0,5}$")
        fits &= letters.str.extract(r"(\p{L})") == words.str.extract(r"(\p{L})")
        known = table.with_columns(form=self.form[long]).filter(
            fits, words.str.len_chars() > letters.str.len_chars()
        )
        self._rename(np.flatnonzero(text.form >= 0), known)

    def _rename(self, rows: Ints, known: pl.DataFrame) -> None:
        """Those of the rows whose `document` and `key` are known get the first such `form`."""
        rows = rows[marked(len(self._page), known["document"].to_numpy())[self._document[rows]]]
        rows = rows[
            self.forms["key"].is_in(known["key"].implode()).fill_null(False).to_numpy()[self.form[rows]]
        ]
        rows = rows[self.manner[rows] == Reference.NAMED]
        table = pl.DataFrame({"row": rows, "document": self._document[rows], "key": self._keys(rows)})
        found = table.join(known.unique(["document", "key"], keep="first"), on=["document", "key"])
        self._resolve(found["row"].to_numpy(), found["form"].to_numpy(), Reference.SHORTENED)

    def _short_names(self) -> None:
        text, rows = self._text, self._defined
        document, key = self._document[rows], pl.col("key")
        opening = self.forms["key"].gather(text.form[rows])
        pages = pl.DataFrame({"document": document, "form": self.form[rows], "key": self._keys(rows)})
        pages = pages.with_columns(
            is_person=self._gender[document] != _NO_PERSON, is_plural=text.plural[rows]
        )
        both = pl.concat([pages, pages.with_columns(key=opening).filter("is_person")])
        first, last = (key.str.split(" ").list.get(end) for end in (0, -1))
        known = [
            both.filter("is_person"),
            both.filter(pl.col("is_person") | pl.col("is_plural"), ~key.str.contains(" of ")).with_columns(
                last
            ),
            both.filter("is_person").with_columns(first),
        ]
        names = np.flatnonzero(self._is_name & (text.form >= 0))
        self._rename(np.flatnonzero(text.form >= 0), pl.concat(known))
        # People's names do not follow "the" or "in", as "West Virginia" and "the Boston Celtics" do.
        is_thing = text.determined | text.quoted | before(text.says(["in", "at", "near"]))
        table = pl.DataFrame({"row": names, "document": self._document[names], "form": self.form[names]})
        table = table.with_columns(key=self._keys(names), thing=is_thing[names], word=text.word[names])
        table = table.filter(~pl.col("thing").any().over("document", "key"))
        self._is_personal = marked(len(text.kind), table["row"].to_numpy())
        is_full = key.str.contains(" ", literal=True)
        full = (
            pl.when(is_full, ~key.str.contains(" of | for |'"))
            .then("form")
            .forward_fill()
            .over("document", "word")
        )
        surnames = table.with_columns(form=full).filter(~is_full).drop_nulls("form")
        surnames = surnames.filter(self.manner[surnames["row"].to_numpy()] == Reference.NAMED)
        self._resolve(surnames["row"].to_numpy(), surnames["form"].to_numpy(), Reference.SURNAME)

    def _descriptions(self) -> None:
        """ "The film", where the page's subject was said to be one."""
        text, groups = self._text, self._groups
        is_common = text.is_a(Kind.COMMON)
        is_kind = is_common & marked(len(is_common), self._defined)[groups.referent]
        called = self._document.astype(np.int64) * len(text.vocabulary) + text.word
        is_bare = is_common & text.definite & (groups.referent == np.arange(len(is_common))) & ~text.plural
        rows = np.flatnonzero(is_bare & (text.first_word == text.word) & ~after(text.says(["of"])))
        rows = rows[self._gender[self._document[rows]] == _NO_PERSON]
        is_said = np.isin(called[rows], called[is_kind])
        self._resolve_to_page(rows[is_said], Reference.DESCRIBED)

    def _pronouns(self) -> None:
        text, document = self._text, self._document
        page = self._page[document]
        is_page = (self.form == page) & (page >= 0)
        is_pronoun = text.is_a(Kind.PRONOUN)
        he, she, it = (is_pronoun & text.says(words) for words in (HE, SHE, IT))
        subjects = marked(len(page), self._groups.referent[self._subjects])
        is_person = (self._gender[document] != _NO_PERSON) & is_page

        def last(flags: Flags) -> tuple[Ints, Flags, Flags]:
            """The last such row, whether it is in this sentence, and whether it is at most one before."""
            row = before(latest(flags))
            gap = np.where(flags[row] & (document[row] == document), text.sentence - text.sentence[row], -1)
            return row, gap == 0, (gap == 0) | (gap == 1)

        is_relative = text.is_a(Kind.COMMON) & (self._groups.possessor >= 0) & ~text.plural
        other, is_here, is_recent = last(subjects & (self._is_personal | is_person | is_relative | he | she))
        is_rival = ~is_page[other] & ~is_pronoun[other]
        fits_page = np.where(he, _MAN, _WOMAN) == self._gender[document]
        is_named_here = is_here & is_rival & self._is_name[other]
        for rows, manner in (
            ((he | she) & fits_page & ~(is_recent & is_rival), Reference.PRONOUN),
            ((he | she) & fits_page & is_recent & is_rival, Reference.CONTESTED),
        ):
            self._resolve_to_page(np.flatnonzero(rows), manner)
        # "He married Ann, and they had a son"
        is_couple = text.says(["they"]) & is_recent & ~is_rival & (self._gender[document] != _NO_PERSON)
        self._resolve_to_page(
            np.flatnonzero(is_couple & after(text.says(["had", "have"]))), Reference.CONTESTED
        )
        rows = np.flatnonzero((he | she) & is_named_here)
        self._resolve(rows, self.form[other[rows]], Reference.CONTESTED)

        other, is_here, _ = last(subjects & ~is_pronoun)
        is_thing = it & (self._gender[document] == _NO_PERSON)
        self._resolve_to_page(np.flatnonzero(is_thing & is_page[other]), Reference.PRONOUN)
        rows = np.flatnonzero(it & is_here & ~is_page[other] & self._is_name[other])
        self._resolve(rows, self.form[other[rows]], Reference.CONTESTED)
        # "John Smith and his wife Mary"
        rows = np.flatnonzero(
            (he | she) & text.possessor & before(text.is_a(Kind.AND)) & before(self._is_name, 2)
        )
        self._resolve(rows, self.form[rows - 2], Reference.SURNAME)
