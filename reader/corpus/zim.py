"""Kiwix ZIM files: whole sites, such as Wikipedia, with their markup."""

import os

from ontology.errors import missing_extra
from reader.corpus.document import MAX_DOCUMENT_BYTES, Document, Reading, Skip, too_large
from reader.corpus.streams import decode_page


def read_zim(location: str) -> Reading:
    try:
        from libzim.reader import Archive
    except ImportError as error:
        raise missing_extra("zim", f"Reading {location}") from error
    if not os.path.isfile(location):
        yield Skip(location, "unknown format", "a ZIM file must be on a local disk, and not in an archive")
        return
    archive = Archive(location)
    for number in range(archive.entry_count):
        # The library has no public way to list entries.
        entry = archive._get_entry_by_id(number)
        if entry.is_redirect:
            continue
        item, url = entry.get_item(), f"{location}/{entry.path}"
        if not item.mimetype.startswith("text/html"):
            yield Skip(url, "not a page", item.mimetype)
        elif item.size > MAX_DOCUMENT_BYTES:
            yield too_large(url)
        else:
            yield Document(url, entry.title, decode_page(bytes(item.content)), True)
