import polars as pl
import pytest

from reader.text.values import values_in
from tests.loop.helpers import indexed

VALUES = {
    "80,159,662 (July 2020 est.)": "80159662",
    "March 14, 1879": "1879-03-14",
    "<a>14 March</a> <a>1879</a>": "1879-03-14",
    "(1879-03-14) 14 March 1879 (aged 76)": "1879-03-14",
    "over 1 032 000 (2012)": "1032000",
    "45 min": "45 min",
    "about $2bn, up from $1bn": "2000000000 $",
    "(2011 census)": None,
    "500 km<sup>2</sup>": "500 km²",
    "7 m<sup>3</sup>": "7 m³",
    "3 × 10<sup>−6</sup> kg": None,
    "8 <sup>1</sup>⁄<sub>2</sub> m": None,
}
LAYOUTS = {
    "row": "<table><tr><th>Place</th><td>Ulm</td></tr><tr><th>Figure {}</th><td>{}</td></tr></table>",
    "column": "<table><tr><th>Place</th><th>Figure {}</th></tr><tr><td>Ulm</td><td>{}</td></tr>"
    "<tr><td>Rome</td><td>none</td></tr></table>",
    "item": "<ul><li>Place: Ulm</li><li>Figure {}: {}</li></ul>",
}


def test_an_expression_does_not_reach_into_the_next_cell():
    assert values_in(pl.Series(["5", "×", "8", "1/2"])).rows() == [(0, "5"), (2, "8")]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_cell_gives_its_first_value_outside_brackets(tmp_path, layout):
    labels = "abcdefghijkl"
    index = indexed(tmp_path, *map(LAYOUTS[layout].format, labels, VALUES))
    found = index.table("cells").filter("is_value").select("header", "key").collect().rows()
    expected = [(f"Figure {label}", key) for label, key in zip(labels, VALUES.values(), strict=True) if key]
    assert sorted(found) == expected
