"""Which addresses may be asked: public ones, and those of the search service that the user named."""

import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

import httpx

_NAT64 = IPv6Network("64:ff9b::/96")

Address = IPv4Address | IPv6Address


class Refusal(Exception):
    """Why a request gave nothing. Refusals are counted by `reason`."""

    def __init__(self, reason: str, detail: str = "", *, may_pass: bool = False) -> None:
        """One that `may_pass` is worth another try on another day."""
        super().__init__(f"{reason} ({detail})" if detail else reason)
        self.reason, self.detail, self.may_pass = reason, detail, may_pass


def web_address(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """Without its fragment, which is no part of a request."""
    try:
        url = (base.join(text) if base else httpx.URL(text)).copy_with(fragment=None)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise Refusal("not an http or https address")


def addresses_of(url: httpx.URL) -> set[Address]:
    try:
        return {
            as_address(str(own[4][0]))
            for own in socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
        }
    except (OSError, UnicodeError) as error:
        raise Refusal("no such host", url.host, may_pass=True) from error


def as_address(text: str) -> Address:
    """An IPv6 address that only wraps an IPv4 one counts as that."""
    address = ip_address(text)
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def check_allowed(addresses: set[Address], of_service: set[Address]) -> None:
    if private := [address for address in addresses - of_service if not address.is_global]:
        raise Refusal("private address", min(map(str, private)))
