"""Site wrappers, on generated sites."""

import csv
import json
import random

import pytest

import macroreader
from tests.index.corpora import write_records

chance = random.Random(1)


def word():
    return "".join(chance.choice("bdklmnrstv") + chance.choice("aeiou") for _ in range(3))


TITLES = [f"The {word().title()} {word().title()}" for _ in range(30)]
TITLES[-2:] = "12", "Rumble! Zap! Pow!"
AUTHORS = {title: f"{word().title()} {word().title()}" for title in TITLES}
SEEDS = json.dumps(list(AUTHORS.items())[:4])
BOOKS = f"""
categories: {{book: {{}}, writer: {{}}}}
relations:
  written_by: {{domain: book, range: writer, seeds: {SEEDS}}}
"""


def also_bought():
    cards = (
        f"<li><h3>{title}</h3><span class=by>{chance.choice(list(AUTHORS.values()))}</span></li>"
        for title in chance.sample(TITLES, 3)
    )
    return f"<div id=more><h2>Customers also bought</h2><ul>{''.join(cards)}</ul></div>"


TEMPLATES = {
    "heading": "<title>{title}</title><div id=main><h1>{title}</h1><span class=by>{author}</span></div>",
    "title": "<title>{title} by {author} | Shop</title>",
    "field": "<title>Shop</title><h1>{title}</h1><p><b>Editor:</b> {other}</p><p><b>Author:</b> {author}</p>",
    "own ids": '<title>{title}</title><div id="{other}"><p class=by>Written — {author}</p></div>',
    "json-ld": '<title>{title}</title><script type="application/ld+json">'
    '{{"@type": "Book", "name": "{title}", "author": {{"name": "{author}"}}}}</script>',
    "microdata": '<title>{title}</title><div itemscope><meta itemprop=author content="{author}"></div>',
}


def site(host, template, titles=TITLES):
    return [
        {
            "url": f"https://{host}/{number}",
            "html": TEMPLATES[template].format(title=title, author=AUTHORS[title], other=word().title())
            + f"<p>It is about the {word()} and the {word()}.</p>{also_bought()}",
        }
        for number, title in enumerate(titles)
    ]


def run(folder, corpus, ontology=BOOKS, iterations=1):
    (folder / "o.yaml").write_text(ontology)
    files = write_records(folder / "pages.jsonl", corpus) if isinstance(corpus, list) else corpus
    index = macroreader.build_index([files], folder / "index")
    return macroreader.run(folder / "o.yaml", index, folder / "run", iterations=iterations)


def pairs(kb, predicate="written_by"):
    return set(kb.beliefs(predicate).vstack(kb.stated(predicate)).select("subject", "object").rows())


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_few_pairs_teach_the_template_and_what_stands_beside_it_is_not_read(tmp_path, template):
    assert pairs(run(tmp_path, site("shop.example", template))) == set(AUTHORS.items())


@pytest.mark.parametrize(
    ("field", "name"),
    [
        ("Ada Byron (Editor)", "Ada Byron"),
        ("Ada Byron; note - with a foreword (of 1843)", "Ada Byron"),
        ("Ada Byron 62.9%", "Ada Byron"),
        ("Byron, Lovelace & Company", "Byron, Lovelace & Company"),
        ("Ada Byron 60%, Mary Shelley", None),
        ("no author is known; see the preface", None),
    ],
)
def test_a_name_is_read_without_the_notes_in_its_field(tmp_path, field, name):
    odd = {"url": "https://shop.example/odd", "html": TEMPLATES["heading"].format(title="Odd", author=field)}
    found = pairs(run(tmp_path, [*site("shop.example", "heading"), odd]))
    assert found - set(AUTHORS.items()) == ({("Odd", name)} if name else set())


def test_the_columns_of_records_are_fields(tmp_path):
    with (tmp_path / "books.csv").open("w", newline="") as file:
        rows = [(title, word().title(), author) for title, author in AUTHORS.items()]
        csv.writer(file).writerows([("title", "editor", "author"), *rows])
    assert pairs(run(tmp_path, tmp_path / "books.csv")) == set(AUTHORS.items())


def test_one_site_seeds_the_next(tmp_path):
    pages = site("a.example", "heading", TITLES[:15]) + site("b.example", "field", TITLES[10:])
    assert pairs(run(tmp_path, pages)) == set(AUTHORS.items())


def test_a_list_under_a_heading_is_read_without_its_amounts(tmp_path):
    foods = [word() for _ in range(20)]
    recipes = {title: chance.sample(foods, 3) for title in TITLES}
    pages = [
        {
            "url": f"https://cook.example/{number}",
            "html": f"<title>{title}</title><h1>{title}</h1><h2>Ingredients</h2><ul><li>2 cups {one}</li>"
            f"<li>1 tbsp of {two}, chopped</li><li>3 {three}</li></ul>"
            f"<h2>Tools</h2><ul><li>1 {word()}</li></ul>",
        }
        for number, (title, (one, two, three)) in enumerate(recipes.items())
    ]
    seeds = json.dumps([(title, recipes[title][number % 3]) for number, title in enumerate(TITLES[:5])])
    ontology = f"""
categories: {{dish: {{}}, ingredient: {{nouns: common}}}}
relations: {{made_with: {{domain: dish, range: ingredient, seeds: {seeds}}}}}"""
    wanted = {(title, food) for title, own in recipes.items() for food in own}
    assert pairs(run(tmp_path, pages, ontology), "made_with") == wanted


def test_a_wrapper_is_readable_cited_and_can_be_rejected(cli, tmp_path):
    kb = run(tmp_path, site("shop.example", "field"))
    (wrapper,) = [own for own in kb.patterns("written_by")["pattern"] if own.endswith("on shop.example")]
    assert '"Author"' in wrapper
    why = cli("why", kb.folder, "written_by", "12", AUTHORS["12"])
    assert f"12 | Author: {AUTHORS['12']}" in why and "https://shop.example/28" in why
    kb.reject("written_by", pattern=wrapper)
    assert ("12", AUTHORS["12"]) not in pairs(kb)
    kb = macroreader.run(tmp_path / "o.yaml", tmp_path / "index", kb.folder, iterations=2)
    assert ("12", AUTHORS["12"]) not in pairs(kb)


def test_a_value_runs_on_across_inline_markup(tmp_path):
    pages = site("shop.example", "own ids")
    first, last = AUTHORS["12"].split()
    pages[-2]["html"] = pages[-2]["html"].replace(f"— {first} {last}", f"— {first} <i>{last}</i>")
    assert pairs(run(tmp_path, pages)) == set(AUTHORS.items())


def test_a_name_is_not_cut_at_a_space_because_the_seeds_give_only_its_end(tmp_path):
    pages = site("shop.example", "heading")
    pages[-2]["html"] = pages[-2]["html"].replace(AUTHORS["12"], "Ann Lee Marsh", 1)
    surnames = json.dumps([(title, author.split()[1]) for title, author in list(AUTHORS.items())[:4]])
    assert ("12", "Lee Marsh") not in pairs(run(tmp_path, pages, BOOKS.replace(SEEDS, surnames)))
