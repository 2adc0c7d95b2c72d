"""Which page to fetch next: that which most queries offer, and whose queries have paid best."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from reader.gathering.leads import novelty
from reader.gathering.queries import Query

PRIOR_PAGES = 2  # a query is taken to pay as the others do, until more of its pages than this say otherwise
HALVING_RANK = 300  # the rank among a query's results at which its vote is halved
WEIGHT_OF_A_DOUBT = 3  # against the vote of a usual query


@dataclass
class Asked:
    """A query that was sent. Of the results that it `offered`, some are `waiting` and `pages` were tried."""

    query: Query
    more: Any = None
    """What to ask with for its next results, or None."""
    results: set[str] = field(default_factory=set)
    offered: int = 0
    waiting: int = 0
    pages: int = 0
    pay: float = 0


class Frontier:
    def __init__(self) -> None:
        self.asked: list[Asked] = []
        self._offers: dict[str, list[int]] = defaultdict(list)
        self._numbers: dict[str, int] = {}
        self._urls: list[str] = []
        self._votes: list[tuple[int, int, float]] = []  # a page's number, a query's number and a weight
        self._vote_columns = np.zeros((3, 0))
        self._taken: dict[str, float] = {}  # with their pay
        self._is_waiting: list[bool] = []

    def offer(self, number: int, urls: Iterable[str]) -> None:
        """The next results of one of the `asked`."""
        asked = self.asked[number]
        for url in dict.fromkeys(urls):
            if url not in self._numbers:
                self._numbers[url] = len(self._urls)
                self._urls.append(url)
                self._is_waiting.append(True)
            self._votes.append((self._numbers[url], number, 1 / (1 + asked.offered / HALVING_RANK)))
            self._offers[url].append(number)
            asked.offered += 1
            if url in self._taken:
                asked.pages, asked.pay = asked.pages + 1, asked.pay + self._taken[url]
            else:
                asked.waiting += 1

    def payoffs(self) -> np.ndarray:
        """The weight of each query's votes: the square of its pages' pay, against that of all pages."""
        usual = (sum(self._taken.values()) + 1) / (len(self._taken) + 1)
        return np.array(
            [
                WEIGHT_OF_A_DOUBT * novelty(own.pages + 1)
                if own.query.is_doubt
                else ((own.pay / usual + PRIOR_PAGES) / (own.pages + PRIOR_PAGES)) ** 2
                for own in self.asked
            ]
        )

    def best(self) -> str | None:
        if not any(self._is_waiting):
            return None
        if self._vote_columns.shape[1] != len(self._votes):
            self._vote_columns = np.array(self._votes).T
        url, query, weight = self._vote_columns
        scores = np.bincount(url.astype(int), weight * self.payoffs()[query.astype(int)])
        return self._urls[int(np.where(self._is_waiting, scores, -1).argmax())]

    def take(self, url: str, pay: float) -> None:
        self._taken[url], self._is_waiting[self._numbers[url]] = pay, False
        for asked in (self.asked[number] for number in self._offers[url]):
            asked.waiting, asked.pages, asked.pay = asked.waiting - 1, asked.pages + 1, asked.pay + pay

    def worth_paging(self, at_any_pay: bool) -> int | None:
        """The best query that has more results, if it pays well and half of those before were taken."""
        payoffs = self.payoffs()
        numbers = (
            number
            for number, own in enumerate(self.asked)
            if own.more is not None and (at_any_pay or (payoffs[number] > 1 and own.waiting <= own.pages))
        )
        return max(numbers, key=payoffs.__getitem__, default=None)
