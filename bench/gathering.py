"""How many of a wiki's facts `gather` finds in a fifth of its pages, against a random fifth."""

import argparse
import json
import random
import re
import shutil
from pathlib import Path

import httpx
import mediawiki

import macroreader
from ontology.packing import zstd
from ontology.starters import starter

ARTICLES, SHARE, DRAWS = 3000, 5, 3


def articles(shared: Path) -> dict[str, str]:
    """A random sample of those with text, and with a title that can name a file and a wiki's page."""
    rows = []
    for path in sorted((shared / "corpus" / "text").glob("*.jsonl.zst")):
        with zstd.open(path, "rt", encoding="utf-8") as lines:
            rows += [(row["title"], row["text"]) for row in map(json.loads, lines)]
    usable = [row for row in rows if len(row[1]) > 200 and re.fullmatch(r"[^/:#<>\[\]|{}%&]+", row[0])]
    return {title: re.sub(r"\n+", "\n\n", text) for title, text in random.Random(0).sample(usable, ARTICLES)}


def all_pages(address: str, titles: list[str], file: Path) -> list[str]:
    """As lines of JSON, in the wiki's own HTML."""
    if not file.exists():
        with httpx.Client(follow_redirects=True, timeout=60) as client:
            replies = [
                client.get(address.replace("api.php", "index.php"), params={"title": own}) for own in titles
            ]
        rows = ({"url": str(own.raise_for_status().url), "html": own.text} for own in replies)
        file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file.read_text().splitlines(keepends=True)


def facts(ontology: Path, corpus: Path, out: Path) -> tuple[set[tuple], set[tuple]]:
    """The beliefs that are no seeds, and those with the stated facts."""
    learned = macroreader.load_ontology(ontology).learned
    kb = macroreader.run(ontology, macroreader.build_index([corpus], out / "index"), out / "run")
    beliefs, stated = (
        {row[:3] for row in table.iter_rows() if row[0] in learned}
        for table in (kb.beliefs().filter(kb.beliefs()["iteration"] > 0), kb.stated())
    )
    return beliefs, beliefs | stated


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--out", type=Path, default=Path("runs/gathering"))
    parser.add_argument("--starter", default="geography")
    options = parser.parse_args()
    wiki, out = options.out.resolve() / "wiki", options.out / options.starter
    if not wiki.exists():
        mediawiki.install(wiki, articles(options.shared))
    shutil.rmtree(out / "gathered", ignore_errors=True)
    out.mkdir(exist_ok=True)
    (ontology := out / "ontology.yaml").write_text(starter(options.starter))
    with mediawiki.serving(wiki) as address:
        titles = sorted(path.stem for path in (wiki / "articles").iterdir())
        lines = all_pages(address, titles, options.out / "all.jsonl")
        search = macroreader.Search(address, delay=0)
        print(macroreader.gather(ontology, search, out / "gathered" / "pages", pages=ARTICLES // SHARE))
    corpora = {"all": options.out / "all.jsonl", "gathered": out / "gathered" / "pages"}
    for draw in range(DRAWS):
        corpora[f"random {draw}"] = file = options.out / f"random-{draw}.jsonl"
        file.write_text("".join(random.Random(draw).sample(lines, ARTICLES // SHARE)))
    found = {name: facts(ontology, corpus, out / name) for name, corpus in corpora.items()}
    for name, kinds in found.items():
        shares = (
            f"{len(own):6,} {len(own & whole) / len(whole):6.1%}"
            for own, whole in zip(kinds, found["all"], strict=True)
        )
        print("{:10} beliefs {}   with stated {}".format(name, *shares))


if __name__ == "__main__":
    main()
