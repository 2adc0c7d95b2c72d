"""A polite client: robots.txt (RFC 9309), a delay for each host, Retry-After and few redirects."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

import httpx
from protego import Protego
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from ontology.errors import InputError
from reader.search.addresses import Refusal, web_address
from reader.search.memory import Memory
from reader.search.transport import PRODUCT, Reply, Transport

DELAY = 1.0  # seconds between two requests to one host
MOST_REDIRECTS, MOST_TRIES = 5, 3
LONGEST_WAIT = 60.0  # seconds: a host that asks for more is left for a later command
BACK_OFF = 5.0  # seconds, doubled at each try, for a busy host that names no time
_BUSY = (httpx.codes.TOO_MANY_REQUESTS, httpx.codes.SERVICE_UNAVAILABLE)
_REDIRECTS = (301, 302, 303, 307, 308)
_BUSY_WIKI = ("maxlag", "ratelimited")  # which MediaWiki reports with status 200


class Client:
    """It makes one request at a time."""

    def __init__(self, service: httpx.URL, memory: Memory, delay: float, contact: str | None) -> None:
        if not 0 <= delay < math.inf:
            raise InputError(f"A delay is a number of seconds, 0 or more; {delay:g} is not.")
        self.memory, self._delay = memory, delay
        self._transport = Transport(service, contact and " ".join(contact.split()))
        self._last: dict[str, float] = {}
        self._crawl_delays: dict[str, float] = {}
        self._robots: dict[str, Protego | Refusal] = {}

    def close(self) -> None:
        self._transport.close()

    def get(
        self,
        url: httpx.URL,
        is_wanted: Callable[[str], bool] = lambda media_type: True,
        check: Callable[[httpx.URL], None] = lambda url: None,
    ) -> Reply:
        """`check` may refuse each address on the way."""
        for _ in range(MOST_REDIRECTS + 1):
            check(url)
            reply = self._get_with_retries(url, is_wanted)
            if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                return reply
            url = web_address(reply.headers["Location"], url)
        raise Refusal("too many redirects")

    def check_robots(self, url: httpx.URL) -> None:
        self._transport.check(url)
        place = url.copy_with(raw_path=b"/robots.txt", userinfo=b"")
        if str(place) not in self._robots:
            self._robots[str(place)] = self._read_robots(place)
        if isinstance(rules := self._robots[str(place)], Refusal):
            raise rules
        if not rules.can_fetch(str(url), PRODUCT):
            raise Refusal("forbidden by robots.txt")
        if (delay := rules.crawl_delay(PRODUCT) or 0) > max(LONGEST_WAIT, self._delay):
            raise Refusal("host asks for a long wait", f"{delay:g} seconds between requests", may_pass=True)
        self._crawl_delays[url.host] = delay

    def _read_robots(self, url: httpx.URL) -> Protego | Refusal:
        """A site that has no such file allows all, and one that cannot give it allows nothing."""
        try:
            reply = self.get(url)
        except Refusal as refusal:
            return Refusal("robots.txt could not be read", str(refusal), may_pass=True)
        if httpx.codes.is_server_error(reply.status):
            return Refusal("robots.txt could not be read", f"status {reply.status}", may_pass=True)
        return Protego.parse(reply.body.decode("utf-8-sig", "replace"))

    def _get_with_retries(self, url: httpx.URL, is_wanted: Callable[[str], bool]) -> Reply:
        for tried in range(MOST_TRIES):
            self._wait_for(url.host)
            try:
                reply = self._transport.get(url, is_wanted)
            finally:
                self._last[url.host] = time.monotonic()
            is_busy = reply.status in _BUSY or reply.headers.get("MediaWiki-API-Error") in _BUSY_WIKI
            if pause := _retry_after(reply, BACK_OFF * 2**tried if is_busy else 0):
                self.memory.pause(url.host, time.time() + pause)
            if not is_busy:
                return reply
        raise Refusal("host is busy", f"{MOST_TRIES} tries", may_pass=True)

    def _wait_for(self, host: str) -> None:
        if (asked := self.memory.paused_until(host) - time.time()) > LONGEST_WAIT:
            raise Refusal(
                "host asks for a long wait", f"{math.ceil(asked / 60):,} minutes more", may_pass=True
            )
        delay = max(self._delay, self._crawl_delays.get(host, 0))
        time.sleep(max(0, asked, self._last.get(host, -math.inf) + delay - time.monotonic()))


def _retry_after(reply: Reply, otherwise: float) -> float:
    """Seconds, whether the header gives those or a date."""
    with suppress(KeyError, InvalidHeader, ValueError, OverflowError):
        return Retry().parse_retry_after(reply.headers["Retry-After"])
    return otherwise
