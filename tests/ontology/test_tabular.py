import csv
import gzip
import io
from contextlib import nullcontext

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ontology.errors import InputError
from ontology.tabular import OBJECT, PREDICATE, SUBJECT, read_table

CLEAN = 'predicate,subject,object\ncity,Zürich,\ncity,"Portland, Oregon",\ncapital_of,Lima,Peru\n'
ROWS = [("city", "Zürich", ""), ("city", "Portland, Oregon", ""), ("capital_of", "Lima", "Peru")]


def read(tmp_path, content, required=(PREDICATE, SUBJECT), optional=(OBJECT,), name="t.csv", **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, required, optional, **options)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("ü", "u\u0308").replace(" Oregon", "\xa0Oregon"),
        CLEAN.split("\n", 1)[1],
        "My seeds, 2nd draft\n\n" + CLEAN.replace("\ncap", "\n,,\n\ncap"),
        "sep=;\n Name ;Notes;CATEGORY;Value\nZürich;;city\nPortland, Oregon;x;city;\nLima;;capital_of;Peru",
        "city\tZürich\ncity\tPortland, Oregon\ncapital_of\tLima\tPeru\n",
        CLEAN.replace("\ncap", "\npredicate,subject,object\ncap"),
    ],
)
def test_files_as_people_save_them_give_the_same_rows(tmp_path, content):
    assert read(tmp_path, content).drop("line").rows() == ROWS


def test_gzipped_file_keeps_its_line_numbers(tmp_path):
    assert read(tmp_path, gzip.compress(f"\n{CLEAN}".encode()), name="t.csv.gz")["line"].to_list() == [
        3,
        4,
        5,
    ]


def test_all_bad_rows_are_reported_with_their_lines(tmp_path):
    with pytest.raises(InputError, match=r"(?s)2 mistakes.*line 2: no subject.*line 3: 4 cells"):
        read(tmp_path, "predicate,subject,object\ncity,,\nin,Washington, D.C.,USA\n")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ('predicate,subject\ncity,"Lima\ncity,Oslo\n', "t.csv", "line 2.*Close each quoted cell"),
        ("predicate,subject,name\ncity,Lima,Oslo\n", "t.csv", "two columns are the subject"),
        (b"PK\x03\x04\x00\x00\x08", "t.xlsx", "not a text file"),
        (gzip.compress(CLEAN.encode())[:-12], "t.csv.gz", "not a whole gzip file"),
    ],
)
def test_unreadable_files_name_the_cause(tmp_path, content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content, name=name)


def test_tsv_may_hold_bare_quotes(tmp_path):
    assert read(tmp_path, 'singer\t"Weird Al" Yankovic\n')["subject"].to_list() == ['"Weird Al" Yankovic']


def test_a_list_of_names_keeps_its_commas(tmp_path):
    table = read(tmp_path, "Oslo\nWashington, D.C.\nLima\n", [SUBJECT], [])
    assert table["subject"].to_list() == ["Oslo", "Washington, D.C.", "Lima"]


def test_a_list_of_names_with_an_empty_column(tmp_path):
    assert read(tmp_path, "name,\nOslo,\n", [SUBJECT], [])["subject"].to_list() == ["Oslo"]


def test_a_name_that_looks_like_a_header_never_hides_the_names_above_it(tmp_path):
    with pytest.raises(InputError, match="line 3: this may be a header"):
        read(tmp_path, "leaf\nroot\nseed\nstem\n", [SUBJECT], [])
    table = read(tmp_path, "subject\nleaf\nseed\n", [SUBJECT], [])
    assert table["subject"].to_list() == ["leaf", "seed"]


def test_an_absent_column_differs_from_a_blank_one(tmp_path):
    assert read(tmp_path, "predicate,subject\ncity,Lima\n", absent=None)["object"].to_list() == [None]
    assert read(tmp_path, "predicate,subject,object\ncity,Lima,\n", absent=None)["object"].to_list() == [""]


@pytest.mark.parametrize("content", ["", "predicate,subject\n"])
def test_a_file_without_rows_gives_none(tmp_path, content):
    assert read(tmp_path, content).shape == (0, 4)


cells = st.text("ab1é,;|\"' #", min_size=1, max_size=8).map(lambda text: " ".join(text.split())).filter(bool)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_reads_back_what_the_csv_module_writes(tmp_path_factory, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("predicate", "subject"), *rows])
    assert read(tmp_path_factory.mktemp("csv"), text.getvalue()).select("predicate", "subject").rows() == rows


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("subject,target\nAthens,Greece\n", "'target' is not known, and it may be the object"),
        ("subject,object,weight\nAthens,Greece,0.2\n", "'weight' is not known, and it may be the confidence"),
        (
            "subject,object,confidence,use?\nA,B,1,Yes\nC,D,1,No\n",
            "'use\\?' is not known, and its yes and no",
        ),
        ("subject,object,confidence,label\nA,B,1,1\nC,D,1,-1\n", "'label' is not known"),
        (",subject,object,year,empty,Notes\n0,A,B,1990,,no\n1,C,D,2001,,yes\n", None),
    ],
)
def test_an_unknown_column_is_refused_where_it_could_change_the_meaning(tmp_path, text, cause):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=cause) if cause else nullcontext():
        table = read_table(
            tmp_path / "t.csv", ["subject"], ["object", "confidence"], decisive=["object", "confidence"]
        )
        assert table["object"].to_list() == ["B", "D"]


def test_a_header_that_lacks_a_column_is_not_read_as_a_row(tmp_path):
    (tmp_path / "t.csv").write_text("predicate,object\nin,Norway\n")
    with pytest.raises(InputError, match="no column for subject"):
        read_table(tmp_path / "t.csv", ["subject", "predicate"], ["object"])


def test_json_is_not_taken_for_a_table(tmp_path):
    (file := tmp_path / "instances.json").write_text('[{"subject": "a"}]')
    with pytest.raises(InputError, match="as CSV or TSV"):
        read_table(file, ["subject"])
