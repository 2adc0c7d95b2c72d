"""Writing articles, posts, lists and tables about the demo's world."""

from collections.abc import Iterator, Sequence
from html import escape
from random import Random
from typing import TypeVar

from reader.demo.world import Link, Pair, Topic, World
from reader.text.names import plural_of

NOTICE = "This page was generated for the macroreader demo. Some of what it says is wrong on purpose."

_SITES = ("almanac", "atlas", "notebook", "quiz-night", "factfile", "wanderer", "study-aid", "miscellany")
_MENU = "".join(f'<li><a href="/{item}">{item.title()}</a></li>' for item in ("home", "about", "search"))
_LIST_MARKUP = (
    ("<ul>", "<li>{}</li>", "</ul>"),
    ("<ol>", "<li><b>{}</b></li>", "</ol>"),
    ('<ul class="index">', '<li><a href="/find">{}</a></li>', "</ul>"),
    ("<div>", "{}<br>", "</div>"),
    ('<div class="tags">', '<a class="tag" href="/find">{}</a> ', "</div>"),
    ("<table>", "<tr><td>{}</td></tr>", "</table>"),
)
_POSTS = 600
_NAMES_A_LIST, _FACTS_A_TABLE = 6, 4  # a topic or a relation gets one more page for each so many
_PAGES_A_MISLEADING_LIST = 4
_POSTS_AN_UNRELATED_PAIR = 10  # so that it is named more often than any fact is stated
_RUMOUR_RATE = 0.02  # of the statements in posts
_STRAY_RATE = 0.15  # of lists that hold one name from another topic

Item = TypeVar("Item")


class Author:
    """Writes the same pages for the same seed."""

    def __init__(self, world: World, seed: int) -> None:
        self.world, self.prose, self.random = world, world.prose, Random(seed)
        self.topics = list(world.topics.values())

    def pages(self) -> Iterator[dict[str, str]]:
        topics, links = self.topics, self.world.links.values()
        drafts = [self.article(topic, name) for topic in topics for name in topic.names]
        drafts += [self.post() for _ in range(_POSTS)]
        for topic in topics:
            drafts += [self.list_page(topic) for _ in range(2 + len(topic.names) // _NAMES_A_LIST)]
        for link in links:
            drafts += [self.table_page(link) for _ in range(len(link.facts) // _FACTS_A_TABLE)]
        for heading in self.prose["misleading_lists"]:
            drafts += [self.misleading_page(heading) for _ in range(_PAGES_A_MISLEADING_LIST)]
        for link in links:
            drafts += [self.gossip(link) for _ in range(_POSTS_AN_UNRELATED_PAIR * len(link.unrelated))]
        self.random.shuffle(drafts)
        for number, (title, body) in enumerate(drafts, 1):
            site = self.random.choice(_SITES)
            yield {
                "url": f"https://{site}.example/{number}",
                "html": f"<!doctype html><html><head><title>{escape(title)}</title></head><body>"
                f"<nav><ul>{_MENU}</ul></nav><main><h1>{escape(title)}</h1>{body}</main>"
                f"<footer>{NOTICE}</footer></body></html>",
            }

    def article(self, topic: Topic, name: str) -> tuple[str, str]:
        facts = [
            (link, pair)
            for link in self.world.links.values()
            for pair in link.facts
            if link.subject is topic and pair[0] == name
        ]
        sentences = [self.remark(topic, name) for _ in range(self.random.randint(2, 5))]
        sentences += [self.statement(link, pair) for link, pair in facts]
        self.random.shuffle(sentences)
        if self.chance(0.7):
            subject = f"the {name}" if "plural" in topic.form else topic.in_text(name)
            kind = f"{'an' if topic.label[0] in 'aeiou' else 'a'} {topic.label}"
            sentences.insert(0, _capital(self.phrase("definitions", x=subject, a=kind)) + ".")
        body = _paragraph(sentences)
        if facts and self.chance(0.5):
            rows = (f"<tr><th>{link.headers[1]}</th><td>{escape(pair[1])}</td></tr>" for link, pair in facts)
            body += f'<table class="facts">{"".join(rows)}</table>'
        if self.chance(0.2):
            heading = self.phrase("related_headings", plural=plural_of(topic.label))
            body += f"<h2>{heading}</h2>{self.bullets(self.popular(topic.names, 5))}"
        return _capital(name), body

    def post(self) -> tuple[str, str]:
        paragraphs = []
        for _ in range(self.random.randint(2, 3)):
            topic = self.random.choices(self.topics, [len(topic.names) for topic in self.topics])[0]
            sentences = [self.remark(topic, name) for name in self.popular(topic.names, 3)]
            if self.chance(0.5):
                sentences.append(self.examples(topic))
            for link in self.world.links.values():
                if topic in (link.subject, link.object) and self.chance(0.7):
                    facts = link.rumours if link.rumours and self.chance(_RUMOUR_RATE) else link.facts
                    sentences.append(self.statement(link, self.popular(facts, 1)[0]))
            if self.chance(0.1):
                things = [self.any_name(other) for other in self.random.sample(self.topics, 3)]
                sentences.append(self.sentence(self.phrase("loose_examples", all=_coordinated(things))))
            sentences.append(self.sentence(self.phrase("filler")))
            self.random.shuffle(sentences)
            paragraphs.append(_paragraph(sentences))
        return self.phrase("post_titles"), "".join(paragraphs)

    def gossip(self, link: Link) -> tuple[str, str]:
        """A post that names pairs together which are not in the relation."""
        templates = self.random.choices(link.unrelated_sentences, k=3)
        pairs = self.random.sample(link.unrelated, len(templates))
        sentences = [
            self.sentence(text.format(x=x, y=y)) for text, (x, y) in zip(templates, pairs, strict=True)
        ]
        return self.phrase("post_titles"), _paragraph([*sentences, self.remark(link.subject, pairs[0][0])])

    def list_page(self, topic: Topic) -> tuple[str, str]:
        names = self.popular(topic.names, self.random.randint(5, 12))
        if self.chance(_STRAY_RATE):
            names.append(self.random.choice(self.random.choice(self.topics).names))
        heading = _capital(self.phrase("list_headings", plural=plural_of(topic.label)))
        return heading, _paragraph([self.remark(topic, names[0])]) + self.bullets(names)

    def misleading_page(self, heading: str) -> tuple[str, str]:
        topics = [self.world.topics[label] for label in self.prose["misleading_lists"][heading]]
        names = [name for topic in topics for name in self.popular(topic.names, 2)]
        return heading, self.bullets(list(dict.fromkeys(names)))

    def table_page(self, link: Link) -> tuple[str, str]:
        pairs = self.popular(link.facts, self.random.randint(5, 12))
        if link.rumours and self.chance(_STRAY_RATE):
            pairs.append(self.random.choice(link.rumours))
        title = f"{_capital(plural_of(link.headers[0].lower()))} and {plural_of(link.headers[1].lower())}"
        if self.chance(0.25):
            items = (f"<li><b>{escape(subject)}</b> ({escape(object)})</li>" for subject, object in pairs)
            return title, f"<ul>{''.join(items)}</ul>"
        order = self.random.choice(((0, 1), (1, 0), (0, 2, 1), (2, 0, 1)))
        rows = [("th", (*link.headers, "Readers"))]
        rows += [("td", (*pair, str(self.random.randint(10, 999)))) for pair in pairs]
        cells = ("".join(f"<{tag}>{escape(row[column])}</{tag}>" for column in order) for tag, row in rows)
        return title, f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"

    def remark(self, topic: Topic, name: str) -> str:
        pools = (topic.sentences, self.prose["kinds"][topic.kind], self.prose["any"])
        template = self.random.choice(self.random.choices(pools, (6, 3, 1))[0])
        return self.sentence(template.format(x=topic.in_text(name)))

    def statement(self, link: Link, pair: Pair) -> str:
        template = self.random.choice(link.sentences)
        return self.sentence(template.format(x=link.subject.in_text(pair[0]), y=link.object.in_text(pair[1])))

    def examples(self, topic: Topic) -> str:
        names = [topic.in_text(name) for name in self.popular(topic.names, self.random.randint(2, 4))]
        plural = plural_of(topic.label)
        return self.sentence(
            self.phrase("examples", plural=plural, all=_coordinated(names), all_commas=", ".join(names))
        )

    def sentence(self, clause: str) -> str:
        if self.chance(0.3):
            clause = f"{self.phrase('openers')}, {clause}"
        return _capital(clause) + (self.phrase("closers") if self.chance(0.3) else "") + "."

    def bullets(self, names: list[str]) -> str:
        start, item, end = self.random.choice(_LIST_MARKUP)
        shown = sorted(map(_capital, names) if self.chance(0.3) else names)
        return start + "".join(item.format(escape(name)) for name in shown) + end

    def popular(self, items: Sequence[Item], count: int) -> list[Item]:
        """A sample without repeats that favours the first items, as the web favours the well known."""
        draws = [(self.random.expovariate(1) * (rank + 8), rank) for rank in range(len(items))]
        return [items[rank] for _, rank in sorted(draws)[:count]]

    def any_name(self, topic: Topic) -> str:
        return topic.in_text(self.random.choice(topic.names))

    def phrase(self, group: str, **blanks: str) -> str:
        return self.random.choice(self.prose[group]).format(**blanks)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _coordinated(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _paragraph(sentences: list[str]) -> str:
    return f"<p>{escape(' '.join(sentences), quote=False)}</p>"
