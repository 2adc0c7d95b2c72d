"""Check the quotations of random beliefs against the documents that they cite.

The documents are read again from the corpus, and HTML goes through lxml, not the indexer's parser.
White space is ignored, and a table row is compared cell by cell.
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path

import lxml.html

from reader.corpus.document import Document
from reader.corpus.files import list_files
from reader.corpus.reading import read_file
from reader.kb.browse import Beliefs
from reader.kb.quotations import forms_of_name, split_at_names
from reader.kb.view import View
from reader.kb.why import evidence


def squeezed(text: str) -> str:
    return "".join(text.split())


def text_of(document: Document) -> str:
    body = document.body
    if document.is_html:
        page = lxml.html.document_fromstring(body.encode(), lxml.html.HTMLParser(encoding="utf-8"))
        body = page.text_content()
    return squeezed(document.title + body)


def finding(quotation: str, texts: list[str]) -> str:
    cells = [squeezed(cell) for cell in quotation.split(" | ")]
    return "verbatim" if any(all(cell in text for cell in cells) for text in texts) else "NOT FOUND"


def naming(view: View, keys: tuple[str, ...], row: dict) -> str:
    def holds(text: str, key: str) -> bool:
        return len(split_at_names(text, forms_of_name(view, key))) > 1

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
                texts[document.url].append(text_of(document))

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
