"""The search services that are spoken: MediaWiki's action API and SearXNG's JSON."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import httpx

from ontology.errors import InputError
from reader.search.addresses import Refusal, web_address
from reader.search.client import DELAY, Client
from reader.search.memory import Memory

_SYNTAX = re.compile(r"""[^\w'’.,&+#-]+""")  # quotation marks, wildcards, and the signs of !bangs and fields
_BAD_QUERY = (httpx.codes.BAD_REQUEST, httpx.codes.REQUEST_URI_TOO_LONG)


class Unanswered(InputError):
    """One query failed, and others may not."""


class Results(NamedTuple):
    urls: list[str]
    total: int | None
    """The hits in all, if the service tells."""
    more: Any
    """What to ask with for the next results, or None if these are the last."""


def phrase(text: str) -> str:
    """As a part of a query that matches these words, and has no other meaning to the service."""
    return f'"{_SYNTAX.sub(" ", text).strip()}"'


class Service(ABC):
    HINT: str

    def __init__(self, url: httpx.URL, client: Client) -> None:
        self.url, self.client = url, client

    @property
    def shown(self) -> str:
        """Its address, without any password or token."""
        return str(self.url.copy_with(userinfo=b"", query=None))

    def search(self, query: str, more: Any = None, *, count_only: bool = False) -> Results:
        url = self.url.copy_merge_params(self._parameters(query, more, count_only))
        if answer := self.client.memory.answer(str(url)):
            return Results(*answer)
        try:
            reply = self.client.get(url)
            if reply.status in _BAD_QUERY:
                raise self._unanswered(f"status {reply.status}")
            if not reply.is_success:
                raise Refusal(f"status {reply.status}", may_pass=httpx.codes.is_server_error(reply.status))
            results = self._results(json.loads(reply.body), more)
        except Refusal as refusal:
            remedy = "Try again later: nothing will be asked twice." if refusal.may_pass else self.HINT
            raise InputError(
                f"The search service at {self.shown} gave no results: {refusal}. {remedy}"
            ) from refusal
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(
                f"{self.shown} does not answer as {type(self).__name__} does. {self.HINT}"
            ) from error
        self.client.memory.keep_answer(str(url), results)
        return results

    def _unanswered(self, cause: str) -> Unanswered:
        return Unanswered(f"{self.shown} did not answer a query: {cause}. Check the service, and try again.")

    @abstractmethod
    def _parameters(self, query: str, more: Any, count_only: bool) -> dict[str, Any]: ...

    @abstractmethod
    def _results(self, answer: dict[str, Any], more: Any) -> Results: ...


class MediaWiki(Service):
    HINT = "Give the address of a wiki's api.php, or of a SearXNG with --service searxng."
    RESULTS = 500  # the most that the API gives at once
    MOST_LAG = 5  # seconds by which its replicas may be behind, before it says that it is busy

    def _parameters(self, query: str, more: Any, count_only: bool) -> dict[str, Any]:
        return {
            "action": "query",
            "generator": "search",
            "gsrsearch": query,
            "gsrwhat": "text",  # or a wiki with no search extension looks in the titles alone
            "gsrlimit": 1 if count_only else self.RESULTS,
            "gsrinfo": "totalhits",
            "prop": "info",
            "inprop": "url",
            "format": "json",
            "formatversion": 2,
            "maxlag": self.MOST_LAG,
            **(more or {}),
        }

    def _results(self, answer: dict[str, Any], more: Any) -> Results:
        if "error" in answer:
            raise self._unanswered(answer["error"].get("info", "an error"))
        if not answer.keys() & {"batchcomplete", "continue", "query"}:
            raise KeyError("query")
        found = answer.get("query", {})
        pages = sorted(found.get("pages", ()), key=lambda page: page["index"])
        total = found.get("searchinfo", {}).get("totalhits", None if pages else 0)
        # A wiki that has no scheme of its own gives "//host/path".
        urls = [
            f"{self.url.scheme}:{url}" if url.startswith("//") else url
            for page in pages
            if (url := page.get("fullurl"))
        ]
        return Results(urls, total, answer.get("continue"))


class SearXNG(Service):
    HINT = (
        "A SearXNG must list json under search.formats in its settings.yml. "
        "For a wiki, give the address of its api.php."
    )

    def _parameters(self, query: str, more: Any, count_only: bool) -> dict[str, Any]:
        return {
            "q": query,
            "format": "json",
            "pageno": more or 1,
            "language": self.url.params.get("language", "en"),
        }

    def _results(self, answer: dict[str, Any], more: Any) -> Results:
        urls = [result["url"] for result in answer["results"] if isinstance(result.get("url"), str)]
        if not urls and (failed := answer.get("unresponsive_engines")):
            raise self._unanswered(": ".join(failed[0]))
        # The count is 0 or absent where the engines give none.
        total = int(answer.get("number_of_results") or 0) or (None if urls else 0)
        return Results(urls, total, (more or 1) + 1 if urls else None)


SERVICES: dict[str, type[Service]] = {"mediawiki": MediaWiki, "searxng": SearXNG}


@dataclass(frozen=True)
class Search:
    """A search service, and how to treat it and the hosts that it leads to."""

    address: str
    service: str | None = None
    """ "mediawiki" or "searxng". By default an address that ends in api.php is a wiki's."""
    delay: float = DELAY
    """Seconds between two requests to one host."""
    contact: str | None = None
    """An e-mail or web address, for the User-Agent."""

    def checked(self) -> tuple[httpx.URL, type[Service]]:
        """The service's address and its kind."""
        try:
            url = web_address(self.address.strip())
        except Refusal:
            raise InputError(
                "A search service's address starts with http:// or https://, as in "
                "https://en.wikipedia.org/w/api.php."
            ) from None
        name = self.service or ("mediawiki" if url.path.rstrip("/").endswith("api.php") else "searxng")
        if name.lower() not in SERVICES:
            raise InputError(f"There is no service '{name}'. Choose {' or '.join(SERVICES)}.")
        return url, SERVICES[name.lower()]

    @contextmanager
    def opened(self, memory_file: Path) -> Iterator[Service]:
        url, kind = self.checked()
        with (
            closing(Memory(memory_file)) as memory,
            closing(Client(url, memory, self.delay, self.contact)) as client,
        ):
            yield kind(url, client)
