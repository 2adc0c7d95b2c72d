"""The pages and records of an index, by their sites."""

import json
import os
from collections.abc import Collection, Iterator
from functools import cached_property

import polars as pl

from ontology.notes import Notes
from seal.spots import Spots, spots_of

LOCAL = "local files"
MOST_PAGES_OF_A_NAME = 5
_URL = pl.col("url")
# The rows of a file of records are a site of their own.
_SITE = pl.coalesce(
    _URL.str.extract(r"^https?://(?:www\.)?([^/?#]+)"),
    _URL.str.extract(r"([^/]+)#(?:line|row)=\d+$"),
    pl.lit(LOCAL),
)


def _words(text: pl.Expr) -> pl.Expr:
    return " " + text.str.to_lowercase().str.replace_all(r"[^\pL\pN]+", " ").str.strip_chars() + " "


class SitePages:
    def __init__(self, index: Notes) -> None:
        self._index = index
        self._spots: dict[int, Spots] = {}

    @cached_property
    def table(self) -> pl.DataFrame:
        """`place`, `site`, `url`, `title`, and in `words` what a page says that it is about."""
        pages = self._index.table("pages").select("place")
        documents = self._index.table("documents").select("place", "url", "title").join(pages, on="place")
        rows = documents.with_columns(site=_SITE).sort("place").collect()
        is_untitled = 2 * pl.col("title").n_unique().over("site") < pl.len().over("site")
        said = dict(zip(rows["place"], rows["title"], strict=True))
        # Where a site gives all its pages one title, their headings and fields must tell them apart.
        for place, spots in self.read(rows.filter(is_untitled)["place"], rows):
            paths = (
                path
                for path in spots
                if path.startswith("field") or path.rpartition(" ")[2][:2] in ("h1", "h2")
            )
            said[place] = " ".join(spot.text for path in paths for spot in spots[path])
        return rows.with_columns(words=_words(pl.lit(pl.Series(said.values(), dtype=pl.String))))

    def naming(self, names: pl.Series) -> pl.DataFrame:
        """`name`, `site` and `place` of the few pages of each site that are likeliest to be about each."""
        wanted = names.unique().sort().to_frame("name").with_columns(found=_words(pl.col("name")))
        wanted = wanted.filter(pl.col("found").str.contains(r"\S"))
        if wanted.is_empty() or self.table.is_empty():
            return pl.DataFrame(schema={"name": pl.String, "site": pl.String, "place": pl.UInt64})
        found = pl.col("words").str.extract_many(wanted["found"].unique().sort().implode(), overlapping=True)
        rows = self.table.with_columns(found=found.list.unique()).explode("found").join(wanted, on="found")
        rows = rows.sort("name", pl.col("words").str.len_chars(), "place")
        return rows.filter(pl.int_range(pl.len()).over("name", "site") < MOST_PAGES_OF_A_NAME).select(
            "name", "site", "place"
        )

    def section(self, site: str, places: Collection[int]) -> pl.Series:
        """The places of the site's pages in the deepest folder that holds all of these."""
        pages = self.table.filter(site=site)
        shared = os.path.commonprefix(pages.filter(pl.col("place").is_in(list(places)))["url"].to_list())
        return pages.filter(_URL.str.starts_with(shared.rpartition("/")[0]))["place"]

    def spots(self, places: Collection[int]) -> dict[int, Spots]:
        """Like `read`, for a few pages, whose spots are cached."""
        self._spots |= self.read(pl.Series(sorted(set(places) - self._spots.keys()), dtype=pl.UInt64))
        return {place: self._spots[place] for place in places}

    def forget_spots(self) -> None:
        self._spots.clear()

    def read(self, places: pl.Series, table: pl.DataFrame | None = None) -> Iterator[tuple[int, Spots]]:
        """Each page's place and spots, in no fixed order."""
        titles = (self.table if table is None else table).select("place", "title")
        for pages in self._index.pages(places):
            titled = pages.join(titles, on="place").select("place", "title", "markup", "fields")
            for place, title, markup, fields in titled.iter_rows():
                yield place, spots_of(title, markup, fields)

    def texts(self, places: pl.Series) -> dict[int, str]:
        """All of each page as it was given, in lower case."""
        return {
            place: (str(json.loads(fields or "{}")) + (markup or "")).lower()
            for pages in self._index.pages(places)
            for place, markup, fields in pages["place", "markup", "fields"].iter_rows()
        }
