import time

import polars as pl
import pytest

from seal.html.page import read_pages
from tests.seal.pages import listed, notes, read, slots, table

SENTENCE = "The river rises in the hills and flows to the sea."


@pytest.mark.parametrize(
    "html",
    [
        "<ul><li>Oslo<li>Lima<li>Baku</ul>",
        "<OL><LI><A HREF=x>Oslo</A></LI><LI>Lima</LI><LI><b>Baku</b></LI></OL>",
        "<select><option>Oslo<option>Lima<option>Baku</select>",
        "<dl><dt>Oslo<dt>Lima<dt>Baku</dl>",
        "<p>Oslo<br>Lima<br/>Baku</p>",
        "<p>1. Oslo<br>2. Lima<br>3. Baku</p>",
        "<div><div>Oslo</div><div>Lima</div><div>Baku</div></div>",
        "<div><span>Oslo</span><span>Lima</span> <span>Baku</span></div>",
        "<div><a>Oslo</a> <a>Lima</a> <a>Baku</a></div>",
        '<div>Oslo 51.5%, "Lima", 3.5 million, Baku 12 km</div>',
        "<div>Oslo | Lima | Baku</div>",
        "<div>Oslo • Lima · Baku</div>",
        "<div>Oslo, Lima, and Baku</div>",
        "<table><tr><td>Oslo<td>1<tr><td>Lima<td>2<tr><td>Baku<td>3</table>",
        "<ul><li>Oslo<sup><a>[1]</a></sup><li>Lima[12]<li>Baku<sup>2</sup> *</ul>",
        "<ul><li><b style='DISPLAY: none'>03</b>Oslo<li>Lima<i hidden>x</i><li hidden>Rome<li>Baku</ul>",
        "<ul><li>Oslo<!-- <li>Rome --><li>Lima<script>'<li>Rome'</script><li>Baku<style>a>b{}</style></ul>",
        "<ul><li>\n\t Oslo&nbsp;<li> <a> Lima </a><li><b>B</b>aku<svg><title>Flag</title></svg></ul>",
    ],
)
def test_one_list_however_it_is_written(html):
    assert slots(html) == [["Oslo", "Lima", "Baku"]]


def test_each_position_in_an_item_is_a_slot():
    html = listed("<a>Austin</a>, <a>Texas</a> (capital)", "Reno, Nevada (resort)", "<a>Hilo</a>, Hawaii")
    assert slots(html) == [["Austin", "Reno", "Hilo"], ["Texas", "Nevada", "Hawaii"], ["capital", "resort"]]


@pytest.mark.parametrize("cell", ["{}", "<a>{}</a>"])
def test_a_cell_is_read_whole_and_in_parts(cell):
    found = slots(
        table(["Seat", "No"], *([cell.format(seat), 1] for seat in ("Austin, Texas", "Reno, Nevada")))
    )
    assert sorted(found) == [["Austin", "Reno"], ["Austin, Texas", "Reno, Nevada"], ["Texas", "Nevada"]]


def test_punctuation_within_names_stays():
    names = ["Washington, D.C.", "Guinea-Bissau", "AC/DC", "Trinidad and Tobago", "St. Louis", "São Tomé"]
    names += ["3M", "Type 2 diabetes", "Apple, Inc."]
    assert slots(listed(*names, "AT&amp;T", "&lt;b&gt;")) == [[*names, "AT&T", "<b>"]]


def test_a_nested_list_is_a_list_of_its_own():
    html = listed("Peru" + listed("Lima", "Cusco"), "Chile" + listed("Arica", "Talca"))
    assert slots(html) == [["Peru", "Chile"], ["Lima", "Cusco"], ["Arica", "Talca"]]


def test_columns_follow_spans_and_headers():
    html = """<h2>Towns</h2><table>
        <tr><th rowspan=2>State<th colspan=2>Place
        <tr><th>Town<th>River
        <tr><td rowspan=2>Ohio<td>Dayton<td>Miami
        <tr><td>Toledo<td>Maumee
        <tr><td colspan=2>Iowa<td>Cedar</table>"""
    assert slots(html, header="State") == [["Ohio", "Ohio", "Iowa"]]
    assert slots(html, header="Town") == [["Dayton", "Toledo"]]
    assert slots(html, header="River", heading="Towns") == [["Miami", "Maumee", "Cedar"]]
    assert read(html).records["text"][1] == "State: Ohio | Town: Toledo | River: Maumee"


def test_a_nested_table_keeps_its_own_columns():
    inner = table(["Town", "River"], ["Dayton", "Miami"], ["Toledo", "Maumee"])
    html = f"<table><tr><td>{inner}<td>{listed('Oslo', 'Lima')}</table>"
    assert slots(html) == [["Dayton", "Toledo"], ["Miami", "Maumee"], ["Oslo", "Lima"]]


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><th>Languages<td><a>Quechua</a>, <a>Aymara</a><tr><th>Area<td>9</table>",
        "<table><tr><td><b>Languages</b><td>Quechua<br>Aymara<tr><td><b>Area</b><td>9</table>",
        "<table><tr><td>Languages:<td><ul><li>Quechua<li>Aymara</ul></table>",
        "<dl><dt>Languages<dd>Quechua<dd>Aymara</dl>",
        "<p><b>Languages:</b> Quechua, Aymara</p>",
        "<div class=name><a>Languages</a>: what people speak</div><div class=value><p>Quechua, Aymara</div>",
    ],
)
def test_labelled_values(html):
    found = notes(read(html)).filter(kind="row", header="Languages")
    assert {"Quechua", "Aymara"} <= set(found["text"])
    assert found["quote"].str.starts_with("Languages: ").all()


def test_repeated_boxes_are_records():
    card = "<div class=card><h3>{}</h3><div class=land>{}</div></div>"
    html = card.format("Oslo", "Norway") + card.format("Lima", "Peru")
    assert slots(html) == [["Oslo", "Lima"], ["Norway", "Peru"]]
    assert read(html).records["text"].to_list() == ["Oslo; Norway", "Lima; Peru"]


def test_a_links_title_is_kept_if_it_differs():
    html = listed('<a title="AT&amp;T">AT&amp;T</a>', '<a title="Procter &amp; Gamble">P&amp;G</a>', "IBM")
    assert read(html).fields["target"].to_list() == [None, "Procter & Gamble", None]


def test_running_text_leaves_out_menus_and_hidden_text():
    wrappers = ["<nav>", "<footer>", "<aside>", "<div role=navigation>", "<div hidden>", "<a>", "<h2>"]
    pages = read(
        *(f"{wrapper}{SENTENCE}</nav></aside>" for wrapper in wrappers),
        f"<div>{SENTENCE}</div><p>Oslo is <a>old</a>.",
    )
    assert pages.paragraphs.rows() == [(7, SENTENCE), (7, "Oslo is old.")]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("in 1990<sup hidden>1</sup> or 1991<sup style='display:none'>a</sup>", "in 1990 or 1991"),
        ("its 19<sup>th</sup> cup<sup>4</sup>", "its 19th cup"),
        ("500&nbsp;km<sup>2</sup> and 7m<sup class='x'>3</sup>", "500 km² and 7m³"),
        ("3 × 10<sup>6</sup> or 10<sup>−12</sup>", "3 × 10⁶ or 10⁻¹²"),
        ("Ca<sup>2+</sup> at 5 m s<sup>-1</sup>", "Ca²⁺ at 5 m s⁻¹"),
        ("8 <sup>1</sup>⁄<sub>2</sub> or 8<sup>3</sup>/<sub>4</sub>", "8 1⁄2 or 8 3/4"),
        ("the film<sup>2</sup> in Berlin<sup>3</sup> and Rome<sup>1-3</sup>", "the film in Berlin and Rome"),
    ],
)
def test_superscripts_that_are_no_footnote_marks_stay(html, text):
    assert read(f"<p>It was {html} at the end.</p>").paragraphs["text"][0] == f"It was {text} at the end."


def test_titles():
    pages = read("<title> A &amp; B </title><h1>C</h1>", "<h2>D</h2><h1>E</h1>", "", None)
    assert pages.titles.to_list() == ["A & B", "E", "", ""]


def test_copies_of_a_list_share_a_block_and_a_page_gives_one_copy():
    menu = listed("Home", "About")
    blocks = read(menu + menu, "<h1>Other</h1>" + menu, listed("Home", "Help")).slots["block"].to_list()
    assert len(blocks) == 3
    assert blocks[0] == blocks[1] != blocks[2]


def test_the_same_labelled_row_on_two_pages_is_no_copy():
    pages = read(
        *(f"<title>{town}</title><table><tr><th>Country<td>Peru</table>" for town in ("Lima", "Ica"))
    )
    assert pages.slots["block"].n_unique() == 2


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("<div>" * 10_100, "10,000 elements deep"),
        ("<div>" * 300_000 + "</div>" * 300_000, "10,000 elements deep"),
        ("<table><tr><td colspan=1000 rowspan=600>x" + "<tr><td>y" * 600, "500,000 table cells"),
    ],
    ids=["deep", "very deep", "spans"],
)
def test_a_page_past_a_limit_is_refused_quickly_and_alone(html, reason):
    started = time.process_time()
    pages = read(html, listed("Oslo", "Lima"))
    assert time.process_time() - started < 2
    assert reason in pages.refused[0]
    assert pages.refused[1] is None
    assert pages.fields["text"].to_list() == ["Oslo", "Lima"]


def test_no_pages():
    assert read().fields.is_empty()


def test_a_block_has_the_same_hash_in_every_version_of_the_libraries():
    page = "<ul><li>Oslo</li><li>Lima</li></ul>"
    page += "<table><tr><th>Seat</th><td>Oslo</td></tr></table><title>A</title>"
    assert read_pages(pl.Series([page])).slots["block"].to_list() == [
        4922684525974428524,
        4319520950616369802,
    ]
