"""Takes this machine's folders out of what is handed to others."""

import os
import re
from collections.abc import Callable, Iterable
from posixpath import basename, dirname

# A path is a whole address, or ends a wrapper that holds "in" one page.
_PATH = re.compile(r"(?:^|(?<= in ))(?:file://)?(?P<path>(?P<top>(?:[A-Za-z]:)?/[^/]+)/.*)")


def fixed_part(corpus: str) -> str:
    """Of a glob, the folder before its first wildcard."""
    return re.sub(r"/[^/]*[*?[].*", "", corpus).rstrip("/")


def without_folders(corpora: Iterable[str]) -> Callable[[str | None], str | None]:
    """Gives a function that makes a path start at the name of its corpus, or else keeps its last part."""
    roots = sorted(map(fixed_part, corpora), key=len)

    def cut(found: re.Match[str]) -> str:
        path = found["path"]
        if root := next(filter(path.startswith, roots), None):
            return path.removeprefix(dirname(root)).lstrip("/")
        # A record's own address may look like a path: /wiki/Paris.
        return basename(path) if os.path.isdir(found["top"]) else found[0]

    return lambda text: text and _PATH.sub(cut, text)
