"""Whatever the markup, the notes are consistent."""

import random

import polars as pl
import pytest

from tests.seal.pages import notes, read, slots

TAG_NAMES = (
    "ul ol li li dl dt dd table tr tr td td th caption div div p span a a b i sup br h1 h2 nav select option "
    "svg title script template textarea html body frameset plaintext x-y col-1 html-x"
)
TAGS = TAG_NAMES.split()
ATTRIBUTES = [
    "",
    "",
    "",
    " rowspan=2",
    " colspan=3",
    " rowspan=0",
    " hidden",
    ' title="é>"',
    " class=k",
    " <!--",
]
TEXTS = [
    *("Oslo", "São Tomé", "東京", "and Lima", "It is a long sentence about the town.", "Capital:", '"Baku"'),
    *(
        ", ",
        " ",
        "\n",
        ": ",
        " (",
        ")",
        " • ",
        " – ",
        "[",
        "]",
        "[1]",
        "&amp;",
        "&lt;",
        "&nbsp;",
        "&",
        "<",
        ">",
    ),
    *(
        "<!-- <td> -->",
        "<!--",
        "<?x y?>",
        ' title="',
        "\0",
        "\x1b",
        "3",
        ".",
        "“",
        "<![CDATA[",
        "<!DOCTYPE x>",
    ),
]


def soup(rng):
    def token():
        tag, roll = rng.choice(TAGS[: rng.choice([24, 24, 24, len(TAGS)])]), rng.random()
        if roll < 0.5:
            return rng.choice(TEXTS[: rng.choice([7, 24, len(TEXTS)])])
        return f"<{tag}{rng.choice(ATTRIBUTES)}>" if roll < 0.85 else f"</{tag}>"

    return "".join(token() for _ in range(rng.randrange(120)))


@pytest.mark.parametrize("seed", range(8))
def test_every_field_is_in_its_record_on_its_page(seed):
    rng = random.Random(seed)
    pages = read(*(soup(rng) for _ in range(500)))
    found = notes(pages)
    assert found.height == pages.fields.height > 100
    assert (pages.records["page"].gather(found["record"]) == found["page"]).all()
    quote, text = (pl.col(name).str.replace_all(";", "") for name in ("quote", "text"))  # a cell's line break
    is_quoted = quote.str.contains(text, literal=True)
    assert found.filter(~is_quoted).is_empty()
    for text in [*found["text"], *pages.paragraphs["text"]]:
        assert text == " ".join(text.split()) != ""
    for column in (
        pages.titles,
        found["quote"],
        found["header"],
        found["heading"],
        found["target"].drop_nulls(),
    ):
        assert [text.decode() for text in column.cast(pl.Binary)] == column.to_list()


@pytest.mark.parametrize("seed", range(3))
def test_a_page_reads_the_same_in_any_batch(seed):
    rng = random.Random(seed)
    html = [soup(rng) for _ in range(40)]
    together = read(*html)
    for page, own in enumerate(html):
        alone = read(own)
        assert together.titles[page] == alone.titles[0]
        assert together.paragraphs.filter(page=page)["text"].equals(alone.paragraphs["text"])
        ids = ["page", "slot", "record"]
        assert notes(together).filter(page=page).drop(ids).rows() == notes(alone).drop(ids).rows()


@pytest.mark.parametrize("seed", range(25))
def test_cells_land_in_the_columns_that_they_were_planted_in(seed):
    rng = random.Random(seed)
    height, width = rng.randint(2, 6), rng.randint(2, 5)
    taken, planted = set(), {column: [] for column in range(width)}
    html = "<table><tr>" + "".join(f"<th>H{column}" for column in range(width))
    for row in range(height):
        html += "<tr>"
        for column in range(width):
            if (row, column) not in taken:
                down = rng.randint(1, min(3, height - row))
                across = 1 + (column + 1 < width and (row, column + 1) not in taken and rng.random() < 0.2)
                taken |= {(row + y, column + x) for y in range(down) for x in range(across)}
                planted[column] += [f"R{row}C{column}"] * down
                html += f"<td rowspan={down} colspan={across}>R{row}C{column}"
    for column, cells in planted.items():
        assert slots(html, header=f"H{column}") == [cells] * bool(cells)
