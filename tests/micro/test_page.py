from selectolax.lexbor import LexborHTMLParser

from reader.web.app import create_app
from tests.web.test_pages import OWN, assert_inert


def posted(kb, text, headers=OWN):
    return create_app(kb.folder).test_client().post("/annotate", data={"text": text}, headers=headers)


def test_pasted_text_is_marked_up_and_stays_text(kb):
    text = "</textarea><script>alert(1)</script> <b>so</b>.\r\nLisbon is the capital of Portugal."
    page = LexborHTMLParser(posted(kb, text).text)
    assert_inert(page)
    assert page.css_first(".marked").text() == page.css_first("textarea").text() == text.replace("\r", "")
    assert [(own.text(), own.attributes["data-category"]) for own in page.css("mark")][-2:] == [
        ("Lisbon", "city"),
        ("Portugal", "country"),
    ]
    assert "capital_of(Lisbon, Portugal)" in page.css_first("#relations").text()


def test_an_empty_result_says_why_and_other_sites_may_not_post(kb):
    assert "No name here looks like" in posted(kb, "It was so.").text
    assert posted(kb, "Paris", {"Origin": "http://example.org"}).status_code == 403
