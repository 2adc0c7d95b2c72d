import polars as pl
import pytest

from reader.text.language import is_english


@pytest.mark.parametrize(
    "text",
    [
        "Le vieux port de la ville est fermé pour les travaux qui dureront tout le mois de mai.",
        "Der alte Hafen der Stadt ist wegen der Arbeiten, die sich über den Mai ziehen, nicht zu erreichen.",
        "El puerto viejo de la ciudad está cerrado por las obras que durarán todo el mes de mayo.",
        "Stary port w mieście jest zamknięty z powodu prac, które nie skończą się przed końcem maja.",
        "Старый порт города закрыт из-за работ, которые продлятся весь май.",
        "这座城市的老港口因为施工而关闭，工程将持续整个五月，船只需要改停到河对岸的新码头，请大家提前安排行程。",
    ],
)
def test_foreign_prose_is_found(text):
    assert is_english(pl.Series([text, text * 100])).to_list() == [False, False]


@pytest.mark.parametrize(
    "text",
    [
        "The old port of the town is closed for works that will last for the whole of May.",
        "Rio de Janeiro\nLa Paz\nSantiago del Estero\nMar del Plata\nFoz do Iguaçu\nAix en Provence",
        "apples\npears\nplums\n" * 20,
        "Tokyo (東京) is the capital of Japan, and Moscow (Москва) that of Russia.",
        "12 34 56",
        "Oslo",
        "",
        None,
    ],
)
def test_english_and_text_without_a_language_pass(text):
    assert is_english(pl.Series([text], dtype=pl.String)).to_list() == [True]
