"""Check the quotations of random beliefs against the documents that they cite.

The documents are read again from the corpus, and HTML goes through lxml, not the indexer's parser.
White space and marks like [2] are ignored. A table row or a labelled list item is quoted with separators
between its cells, lines and label, so it is compared piece by piece.
"""

import argparse
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

import lxml.html

from reader.corpus.document import Document
from reader.corpus.files import list_files
from reader.corpus.reading import read_file
from reader.kb.browse import Beliefs
from reader.kb.evidence import evidence
from reader.kb.quotations import forms_of_name, split_at_names
from reader.kb.view import View


def squeezed(text: str) -> str:
    return re.sub(r"\s+|\[\d+\]", "", text)


def texts_of(document: Document) -> list[str]:
    """A page's text as it stands, and as it reads without footnote marks, hidden parts and scripts."""
    if not document.is_html:
        return [squeezed(document.title + document.body)]
    page = lxml.html.document_fromstring(document.body.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    whole = page.text_content()
    hidden = "//*[contains(translate(@style, ' ', ''), 'display:none')]"
    for element in page.xpath(f"//sup[.//a] | //a[sup] | //script | //style | {hidden}"):
        element.drop_tree()
    return [squeezed(document.title + text) for text in (whole, page.text_content())]


def finding(quotation: str, texts: list[str]) -> str:
    if any(squeezed(quotation) in text for text in texts):
        return "whole"
    pieces = map(squeezed, re.split(r" \| |; |: ", quotation))
    return "piece by piece" if all(any(piece in text for text in texts) for piece in pieces) else "NOT FOUND"


def naming(view: View, keys: tuple[str, ...], row: dict) -> str:
    def holds(text: str, key: str) -> bool:
        forms = forms_of_name(view, key)
        # The second test finds a name that runs on from a hidden sort key: "Hall, AnnAnn Hall".
        return len(split_at_names(text, forms)) > 1 or view.spell(key) in text

    missing = [key for key in keys if key and not holds(row["quotation"], key)]
    if not missing:
        return "in the quotation"
    return "in the cited title" if all(holds(row["title"] or "", key) for key in missing) else "MISSING"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("corpus", nargs="?", default="../shared/corpus")
    parser.add_argument("--beliefs", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    view = View.open(arguments.run)
    facts = [row["keys"] for row in Beliefs(view).rows()]
    random.Random(arguments.seed).shuffle(facts)
    quoted = {}
    for fact in facts:
        if len(quoted) < arguments.beliefs and (
            rows := [row for row in evidence(view, fact) if row["quotation"]]
        ):
            quoted[fact] = rows
    cited = {row["url"] for rows in quoted.values() for row in rows}
    texts = defaultdict(list)
    for file in list_files([arguments.corpus]):
        for document in read_file(file):
            if isinstance(document, Document) and document.url in cited:
                texts[document.url].extend(texts_of(document))

    found, named = Counter[str](), Counter[str]()
    for fact, rows in quoted.items():
        for row in rows:
            outcome = finding(row["quotation"], texts[row["url"]]), naming(view, fact[1:], row)
            found[outcome[0]] += 1
            named[outcome[1]] += 1
            if any(map(str.isupper, outcome)):
                print(*outcome, fact, row["source"], row["url"], row["quotation"][:300], sep="\t")
    print(f"{len(quoted)} beliefs, {found.total()} quotations\ntext: {dict(found)}\nnames: {dict(named)}")


if __name__ == "__main__":
    main()
