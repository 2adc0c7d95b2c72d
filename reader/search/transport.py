"""One HTTP request, to an allowed address, within limits on its size and its time."""

import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.cookiejar import CookieJar, DefaultCookiePolicy
from importlib.metadata import version
from threading import Event, Timer
from typing import Any

import httpx

from ontology.errors import InputError
from reader.search.addresses import Address, Refusal, addresses_of, as_address, check_allowed

PRODUCT = "macroreader"
MOST_BYTES, MOST_SECONDS = 10 * 2**20, 30.0
_CODINGS = ("", "identity", "gzip", "deflate")  # which unpack to a bounded multiple of each piece


@dataclass(frozen=True)
class Reply:
    url: httpx.URL
    status: int
    headers: httpx.Headers
    body: bytes
    """Unpacked. It is empty unless the request succeeded."""

    @property
    def is_success(self) -> bool:
        return httpx.codes.is_success(self.status)


class Transport:
    def __init__(self, service: httpx.URL, contact: str | None) -> None:
        self._service, self._service_addresses = service, set[Address]()
        self._http = _http_client(contact)

    def close(self) -> None:
        self._http.close()

    def check(self, url: httpx.URL) -> None:
        self._service_addresses = self._service_addresses or addresses_of(self._service)
        check_allowed(addresses_of(url), self._service_addresses)

    def get(self, url: httpx.URL, is_wanted: Callable[[str], bool]) -> Reply:
        """`is_wanted` takes a media type. The service's password goes to the service alone."""
        self.check(url)
        is_own = (url.scheme, url.netloc) == (self._service.scheme, self._service.netloc)
        auth = (self._service.username, self._service.password) if is_own and self._service.username else None
        url = url.copy_with(userinfo=b"")
        with (
            self._watched(url) as trace,
            self._http.stream("GET", url, auth=auth, extensions={"trace": trace}) as response,
        ):
            body = _read(response, is_wanted) if response.is_success else b""
        return Reply(url, response.status_code, response.extensions["headers"], body)

    @contextmanager
    def _watched(self, url: httpx.URL) -> Iterator[Callable[[str, dict[str, Any]], None]]:
        """Gives a `trace` for httpx that checks the connection's address, and cuts it when time is up.

        A name may lead elsewhere when it is looked up again, and a server may send a byte a second.
        """
        is_late, is_direct = Event(), Event()

        def cut(connection: socket.socket) -> None:
            is_late.set()
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

        def trace(event: str, details: dict[str, Any]) -> None:
            if event == "connection.connect_tcp.started" and details["host"] == url.raw_host.decode():
                is_direct.set()  # and not through a proxy
            elif event == "connection.connect_tcp.complete":
                stream = details["return_value"]
                stack.callback(stream.close)
                connection = stack.enter_context(stream.get_extra_info("socket").dup())
                if is_direct.is_set():
                    check_allowed({as_address(connection.getpeername()[0])}, self._service_addresses)
                timer = Timer(MOST_SECONDS, cut, [connection])
                stack.callback(timer.cancel)
                timer.start()

        try:
            with ExitStack() as stack:
                yield trace
        except (httpx.HTTPError, OSError) as error:
            if not (is_late.is_set() or isinstance(error, httpx.TimeoutException)):
                raise Refusal("no proper answer", str(error), may_pass=True) from error
            is_late.set()
        if is_late.is_set():
            raise Refusal("too slow", f"over {MOST_SECONDS:g} seconds", may_pass=True)


def _http_client(contact: str | None) -> httpx.Client:
    agent = f"{PRODUCT}/{version(PRODUCT)} ({contact or 'builds a corpus for its user'})"
    try:
        return httpx.Client(
            headers={b"User-Agent": agent.encode(errors="replace"), b"Accept-Encoding": b"gzip"},
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            limits=httpx.Limits(max_keepalive_connections=0),  # each connection is checked and timed
            timeout=MOST_SECONDS,
            event_hooks={"response": [_hide_location]},
        )
    except ImportError as error:
        raise InputError("A SOCKS proxy is set, which needs: pip install 'httpx[socks]'") from error
    except (ValueError, httpx.InvalidURL):
        raise InputError(  # without httpx's words, which may hold the proxy's password
            "The proxy settings cannot be used. Check HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY: "
            "a proxy's address is like http://proxy.example:3128."
        ) from None


def _hide_location(response: httpx.Response) -> None:
    """httpx would parse a redirect that it does not follow, and fail on a malformed one."""
    response.extensions["headers"] = response.headers.copy()
    response.headers.pop("Location", None)


def _read(response: httpx.Response, is_wanted: Callable[[str], bool]) -> bytes:
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    if not is_wanted(media_type):
        raise Refusal("not a page", media_type)
    if (coding := response.headers.get("Content-Encoding", "").strip().lower()) not in _CODINGS:
        raise Refusal("no proper answer", f"it is packed as {coding}")
    body = bytearray()
    for piece in response.iter_bytes():
        body += piece
        if len(body) > MOST_BYTES:
            raise Refusal("too large", f"over {MOST_BYTES // 2**20} MB")
    return bytes(body)
