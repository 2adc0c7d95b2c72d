"""Reading the files that users write: ontologies, seeds, feedback, triples."""

import gzip
import re
import unicodedata
import zlib
from pathlib import Path

from ontology.errors import InputError

MAX_BYTES = 512 * 2**20
_UTF_8_LETTER = re.compile(rb"[\xc3-\xc5][\x80-\xbf]")
RDF_SUFFIXES = (".owl", ".rdf", ".rdfs", ".xml", ".skos", ".ttl", ".n3", ".nt", ".jsonld", ".json", ".obo")


def suffix_of(path: Path) -> str:
    """The suffix that names the format: ".ttl" for "Schema.TTL.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    """The file's content, unpacked if its name ends in .gz."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file ({error}). Compress or copy it again.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except ValueError as error:  # YAML reads the \0 of "seeds\01.csv" as a null character
        raise InputError(
            f"Cannot read {str(path)!r}: {error}. Write the path with / between folders."
        ) from error
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} holds more than the limit of {MAX_BYTES >> 20} MB. Give a smaller file.")
    return content


def plain_text(content: bytes) -> str:
    """By its byte order mark, else as UTF-8, else as Windows-1252, in which spreadsheets save."""
    from bs4 import UnicodeDammit  # slow to load, and the quick commands read no file

    return (content and UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup) or ""


def read_text(path: Path) -> str:
    content = read_bytes(path)
    text = plain_text(content)
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text (a spreadsheet as CSV).")
    is_single_byte = len(text) == len(content) and not text.isascii()
    if is_single_byte and (garbled := _UTF_8_LETTER.search(content)):
        line = content.count(b"\n", 0, garbled.start()) + 1
        raise InputError(f"{path}: line {line} is UTF-8, and other lines are not. Save all of it as UTF-8.")
    return text


def tidy(text: str) -> str:
    """The text without the differences that nobody sees: odd spaces and decomposed accents."""
    return unicodedata.normalize("NFC", " ".join(text.split()))
