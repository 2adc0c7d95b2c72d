"""How likely the argument of a link is to be in a category, given both the name and the slot that it fills.

Nearly all the names after "married" are people, so there a name need only not look like something else. After
a comma, it must look very much like a member. Names are put in grades of likeness, and a slot's share of
members is fitted by EM, as the mixture of members' and others' grades that its own names show.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ontology.arrays import Flags, Floats, Ints, locate
from ontology.blocks import blocks, counts_of
from ontology.model import Nouns
from ontology.spilling import spooled_arrays
from reader.learn import settings
from reader.learn.likeness import Likeness
from reader.learn.links import Ends, LinkTable
from reader.learn.matrix import TINY

_LEVELS = len(settings.GRADE_QUANTILES) + 1
_RIVAL, _MEMBER, _UNFIT = 2 * _LEVELS, 2 * _LEVELS + 1, 2 * _LEVELS + 2
"""The grades below these are the levels of rare names, and then those of well-seen ones."""
_GRADES = _UNFIT + 1


@dataclass(frozen=True)
class Typing:
    """How likely each end of a link is to be a member of one category."""

    ends: Ends
    grade: Ints
    """Of each argument."""
    by_slot_and_grade: Floats
    of_slots: Floats
    """The share of members among the unknown names of each slot."""
    otherwise_meant: Ints
    """The ends whose document means another sense of their name."""

    def at(self, rows: Ints) -> Floats:
        """The probability of being a member, for some of the ends."""
        probability = self._by_name_and_slot(rows)
        probability[locate(self.otherwise_meant, rows)[1]] = 0
        return probability

    def _by_name_and_slot(self, rows: Ints | slice) -> Floats:
        cell = self.ends.slot[rows] * _GRADES + self.grade.take(self.ends.argument[rows])
        return self.by_slot_and_grade.take(cell)

    def is_likely(self, side: int) -> Flags:
        """For one end of each link, whether it may well be a member."""
        size = len(self.ends.slot) // 2
        is_likely = np.unpackbits(self._likely_bits, count=(side + 1) * size).view(bool)
        is_likely[self.otherwise_meant[self.otherwise_meant < len(is_likely)]] = False
        return is_likely[side * size :]

    @cached_property
    def _likely_bits(self) -> NDArray[np.uint8]:
        likely = (self._by_name_and_slot(own) >= settings.LEAST_TYPE for own in blocks(len(self.ends.slot)))
        return np.packbits(np.concatenate([*likely]))


class ArgumentTypes:
    def __init__(self, links: LinkTable, likeness: Likeness) -> None:
        self._links, self._likeness = links, likeness
        pieces = links.some_ends(links.ends.slot, settings.MOST_FILLERS)
        self._ends = Ends(*spooled_arrays([own.argument, own.slot, own.mark] for own, _ in pieces))
        self._fillers = self._ends.argument[:: 1 + len(self._ends.argument) // settings.GRADED_NAMES]
        self.is_well_seen = likeness.uses >= settings.MOST_USES
        self._slots = int(links.ends.slot.max(initial=0)) + 1

    def probabilities(
        self, is_member: Flags, is_rival: Flags, is_eligible: Flags, otherwise_meant: Ints
    ) -> Typing:
        """The typing of a category. The flags are of arguments; a rival is believed to be something else."""
        grade = np.where(is_eligible, np.uint8(_RIVAL), np.uint8(_UNFIT))
        scores, is_open = self._likeness.scores(is_member, is_eligible), is_eligible & ~is_rival & ~is_member
        for band in (0, 1):
            in_band = is_open & (self.is_well_seen == band)
            usual = np.append(scores[self._fillers[in_band[self._fillers]]], 0)
            edges = np.quantile(usual, settings.GRADE_QUANTILES).astype(np.float32)
            grade[in_band] = band * _LEVELS + edges.searchsorted(scores[in_band])
        grade[is_member] = _MEMBER
        counts = counts_of(self._ends.slot * _GRADES + grade[self._ends.argument], self._slots * _GRADES)
        table, shares = _by_slot_and_grade(counts.reshape(-1, _GRADES).astype(np.float32))
        return Typing(self._links.ends, grade, table.ravel(), shares, otherwise_meant)

    def vouched(self, typing: Typing, side: int, links: Ints, seeds: Nouns) -> Floats:
        """For one side of some links that have a relation's label, whose slots hold little else.

        The label speaks only for rare names. "Buddhism originated in India" does not outweigh all the other
        links of Buddhism, which are not a river's. And it speaks only for such nouns as the `seeds` are, so
        that "played Mr. Haney" gives no sport.
        """
        ends = self._links.ends[rows := links + side * len(self._links.path)]
        probability, share = typing.at(rows), typing.of_slots[ends.slot]
        gain = np.maximum(settings.LABELLED_SLOT_ODDS * (1 - share) / share, 1)
        is_proper = self._links.arguments["proper"].gather(ends.argument).to_numpy()
        is_unlike = np.where(is_proper, seeds == "common", seeds == "proper")
        odds = np.where(self.is_well_seen[ends.argument] | is_unlike, 1, gain) * probability
        return odds / (odds + (1 - probability))


def _by_slot_and_grade(counts: Floats) -> tuple[Floats, Floats]:
    members, unknown = counts[:, _MEMBER], counts[:, :_MEMBER]
    purity = (
        members**2
        / (members + counts[:, _RIVAL] + 1)
        / (counts[:, :_UNFIT].sum(axis=1) + settings.FEWEST_SHARING)
    )
    bands = np.split(counts[:, :_RIVAL], 2, axis=1)
    ratio = np.concatenate([*(_likelihood_ratios(band, purity**2) for band in bands), [0]], dtype=np.float32)
    names = unknown.sum(axis=1)
    share = assumed = (members + settings.USUAL_MEMBER_SHARE) / (members + names + 1)
    for _ in range(settings.TYPING_ROUNDS):
        share = (np.einsum("ij,ij->i", unknown, _posterior(share, ratio)) + assumed) / (names + 1)
    # The unknown names that look like members may as well be of the rivals that the slot is known to hold.
    share = np.minimum(share, (members + 1) / (members + counts[:, _RIVAL] + 1))
    return np.column_stack([_posterior(share, ratio), np.ones_like(share), np.zeros_like(share)]), share


def _likelihood_ratios(counts: Floats, purity: Floats) -> Floats:
    """How much commoner each level is among unknown members than among names at large.

    The members are what the purest slots hold, less their strays. Where those slots hold only the usual, as
    in a corpus that is all of one category, the levels say nothing.
    """
    usual = _shares(counts.sum(axis=0) + 1)
    ratio = _shares(purity / max(purity.max(), TINY) @ counts + usual * settings.FEWEST_SHARING) / usual
    excess = np.maximum.accumulate(np.maximum(ratio - min(ratio[0], settings.MOST_STRAYS), 0)) + TINY
    return excess / (excess @ usual)


def _posterior(share: Floats, ratio: Floats) -> Floats:
    odds = np.outer(share / (1 - share), ratio)
    return odds / (1 + odds)


def _shares(counts: Floats) -> Floats:
    return counts / counts.sum()
