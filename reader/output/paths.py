"""Takes this machine's folders out of what is handed to others."""

import re
from collections.abc import Callable, Iterable
from posixpath import basename, dirname

# A path is a whole address, or ends a wrapper that holds "in" one page.
_PATH = re.compile(r"(?:^|(?<= in ))(?:file://)?((?:[A-Za-z]:)?/[^/]+/.*)")


def fixed_part(corpus: str) -> str:
    """Of a glob, the folder before its first wildcard."""
    return re.sub(r"/[^/]*[*?[].*", "", corpus).rstrip("/")


def without_folders(corpora: Iterable[str]) -> Callable[[str | None], str | None]:
    """Gives a function that makes a path start at the name of its corpus, or else keeps its last part."""
    above = sorted({dirname(fixed_part(own)).rstrip("/") + "/" for own in corpora}, key=len, reverse=True)

    def cut(found: re.Match[str]) -> str:
        folder = next(filter(found[1].startswith, above), None)
        return found[1].removeprefix(folder) if folder else basename(found[1])

    return lambda text: text and _PATH.sub(cut, text)
