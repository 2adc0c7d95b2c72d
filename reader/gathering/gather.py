"""`gather`: asks a search service, and spends a budget of pages on the queries that pay."""

import io
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx
from filelock import FileLock, Timeout
from xxhash import xxh3_64_hexdigest

from ontology.errors import InputError
from ontology.model import Ontology
from reader.corpus.document import Skip
from reader.corpus.warc import PAGE_TYPES, read_warc
from reader.gathering.archive import JOURNAL, Archive, record_of
from reader.gathering.frontier import Asked, Frontier
from reader.gathering.leads import Leads
from reader.gathering.needs import Needs
from reader.gathering.queries import Query, queries_for, query_about
from reader.loop.options import Options
from reader.output.files import check_out
from reader.search.addresses import Refusal, web_address
from reader.search.services import Search, Service, Unanswered

PAGES = 500
MOST_SKIPS_A_PAGE = 10  # of the budget. A service may offer without end what cannot be had.
MOST_UNANSWERED = 10  # queries, while none has had a result
_UNANSWERED = "query not answered"

Progress = Callable[[str, int, int], None]


@dataclass
class Gathered:
    pages: int = 0
    """Fetched for these queries, by this command or an interrupted one."""
    fetched: int = 0
    """By this command."""
    held: int = 0
    """In the folder, for any queries."""
    queries: int = 0
    results: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)
    """An address for each reason."""


def gather(
    ontology: Ontology | str | Path,
    search: Search | str,
    out: str | Path,
    *,
    run: str | Path | None = None,
    pages: int = PAGES,
    progress: Progress | None = None,
) -> Gathered:
    """Fetch so many pages for an ontology, or for what a run of it lacks, into WARC files in a folder.

    The same call carries on where it stopped. One with other queries, or after the run has gone on, adds
    as many pages again.
    """
    if pages < 1:
        raise InputError(f"Ask for at least one page, not {pages}.")
    search = search if isinstance(search, Search) else Search(search)
    search.checked()
    if not isinstance(ontology, Ontology):
        ontology = (Options.of(run) if run else Options()).load(ontology)
    needs = Needs.of(ontology, run)
    with _claimed(folder := Path(out), run), search.opened(folder / JOURNAL) as service:
        archive = Archive(folder, service.client.memory)
        try:
            return _Job(service, archive, ontology, needs).run(pages, progress or _quiet)
        finally:
            archive.finish_file()


def _quiet(stage: str, done: int, total: int) -> None:
    pass


@contextmanager
def _claimed(folder: Path, run: str | Path | None) -> Iterator[None]:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder for the pages.")
    check_out(folder / f"{JOURNAL}.lock", [run])
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / f"{JOURNAL}.lock", blocking=False):
            yield
    except Timeout:
        raise InputError(f"Another `gather` is writing to {folder}. Wait for it to end.") from None


class _Job:
    """An interrupted job makes the same choices again, from its memory, until it reaches what is new."""

    def __init__(self, service: Service, archive: Archive, ontology: Ontology, needs: Needs) -> None:
        self._service, self._archive, self._leads = service, archive, Leads(ontology, needs.known)
        self._categories = ontology.categories
        queries = queries_for(ontology, needs.doubts, needs.starved)
        self._unasked, self._frontier = deque(queries), Frontier()
        self._first_round = 2 * len(ontology.learned)  # the starved have two turns
        # The journal's leads name their categories, so they hold only as long as those names do.
        identity = [service.shown, queries, sorted(ontology.categories), needs.state]
        self._name = xxh3_64_hexdigest(repr(identity).encode())
        self._done = Gathered(pages=archive.count(self._name))

    def run(self, pages: int, progress: Progress) -> Gathered:
        done, frontier = self._done, self._frontier
        # The queries vote on the pages, so they come first: one for each page, and each predicate at least.
        first = min(len(self._unasked), max(self._first_round, pages)) if done.pages < pages else 0
        for asked in range(first):
            progress("Searching", asked, first)
            self._open(self._unasked.popleft())
        progress("Fetching", 0, pages)
        while done.pages < pages and done.skipped.total() < MOST_SKIPS_A_PAGE * pages:
            url = frontier.best()
            if not url and self._unasked:
                self._open(self._unasked.popleft())
            elif (number := frontier.worth_paging(at_any_pay=not url)) is not None:
                self._ask(number)
            elif url:
                before = done.pages
                frontier.take(url, self._visit(url))
                if done.pages > before:
                    progress("Fetching", done.pages, pages)
            elif lead := self._leads.next_doubt():
                self._open(query_about(self._categories[lead.predicate], lead.subject))
            else:
                break
        done.queries, done.held = len(frontier.asked), self._archive.count()
        return done

    def _open(self, query: Query) -> None:
        self._frontier.asked.append(Asked(query))
        self._ask(len(self._frontier.asked) - 1)

    def _ask(self, number: int) -> None:
        asked = self._frontier.asked[number]
        try:
            results = self._service.search(asked.query.text, asked.more)
        except Unanswered as error:
            asked.more = None
            self._count(_UNANSWERED, f"{asked.query.text} ({error})")
            if self._done.skipped[_UNANSWERED] >= MOST_UNANSWERED and not self._done.results:
                raise
            return
        urls = [url for url in map(_normalised, results.urls) if url not in asked.results]
        asked.results.update(urls)
        self._frontier.offer(number, filter(self._is_on_offer, urls))
        asked.more = results.more if urls else None  # some engines give their first page for any number
        self._done.results += len(urls)

    def _is_on_offer(self, url: str) -> bool:
        """What was tried for other queries is no longer on offer, and says nothing of these."""
        return not (visit := self._archive.visit(url)) or visit.job == self._name

    def _visit(self, url: str) -> float:
        """Gives the page's pay."""
        visit = self._archive.visit(url)
        try:
            if not visit:
                return self._fetch(url)
            if visit.skipped:
                raise Refusal(visit.skipped)
            return self._leads.add(visit.leads)
        except Refusal as refusal:
            if not visit and not refusal.may_pass:
                self._archive.skip(url, self._name, refusal.reason)
            self._count(refusal.reason, f"{url} ({refusal.detail})" if refusal.detail else url)
            return 0

    def _count(self, reason: str, example: str) -> None:
        self._done.skipped[reason] += 1
        self._done.examples.setdefault(reason, example)

    def _fetch(self, url: str) -> float:
        reply = self._service.client.get(web_address(url), lambda own: own in (*PAGE_TYPES, ""), self._check)
        if not reply.is_success:
            raise Refusal(
                "HTTP error", f"status {reply.status}", may_pass=httpx.codes.is_server_error(reply.status)
            )
        (document,) = read_warc(io.BufferedReader(io.BytesIO(record_of(reply))), url)
        if isinstance(document, Skip):
            raise Refusal(document.reason, document.detail)
        leads = self._leads.of(document)
        self._archive.add(url, self._name, reply, leads)
        self._done.pages, self._done.fetched = self._done.pages + 1, self._done.fetched + 1
        return self._leads.add(leads)

    def _check(self, url: httpx.URL) -> None:
        if self._archive.holds(str(url.copy_with(userinfo=b""))):
            raise Refusal("another address of a page already fetched")
        self._service.client.check_robots(url)


def _normalised(url: str) -> str:
    with suppress(Refusal):
        return str(web_address(url).copy_with(userinfo=b""))
    return url.encode(errors="replace").decode()
