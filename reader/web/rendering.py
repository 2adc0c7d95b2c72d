"""What the web app's and the report's templates have in common."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from reader.kb.database import Row
from reader.kb.glossary import SOURCES
from reader.kb.outcomes import describe
from reader.kb.quotations import excerpt, split_at_names
from reader.kb.view import View, written
from reader.output.charts import COLOURS, line_chart

_NEIGHBOURS = 14


def configure_templates(environment: Environment) -> None:
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters |= {
        "number": "{:,}".format,
        "written": written,
        "describe": describe,
        "highlight": highlight,
        "sparkline": sparkline,
    }
    environment.tests["web_address"] = lambda url: (url or "").lower().startswith(("http://", "https://"))
    environment.globals |= {"chart": chart, "glossary": SOURCES}


def highlight(text: str, forms: Iterable[str]) -> Markup:
    pieces = split_at_names(excerpt(text, forms), forms)
    return Markup().join(
        Markup("<mark>{}</mark>").format(piece) if number % 2 else piece
        for number, piece in enumerate(pieces)
    )


def chart(
    series: Mapping[str, list[Row]], column: str | None = None, first: int = 0, **layout: Any
) -> Markup:
    """A line for each list of totals: its `column`, or else the column that the line is named after."""
    lines = {
        name: [(row["iteration"], y) for row in rows if row["iteration"] >= first
               if (y := row[column or name]) is not None]
        for name, rows in series.items()
    }  # fmt: skip
    if column == "confidence":  # most lie near 1, where an axis from 0 would hide their differences
        lowest = min((y for line in lines.values() for _, y in line), default=0)
        layout |= {"y_min": next(floor for floor in (0.9, 0.8, 0.5, 0) if floor <= lowest), "y_max": 1}
    return Markup(line_chart(lines, x_label="iteration", y_label=column or "beliefs", **layout))


def sparkline(totals: list[Row]) -> str:
    """The points of a predicate's growth, in a box of 80 by 20."""
    right = max((row["iteration"] for row in totals), default=0) or 1
    top = max((row["beliefs"] for row in totals), default=0) or 1
    return " ".join(
        f"{80 * row['iteration'] / right:.1f},{19 - 18 * row['beliefs'] / top:.1f}" for row in totals
    )


def largest(view: View, growth: dict[str, list[Row]]) -> dict[str, list[Row]]:
    """The biggest predicates, as many as a chart has colours; categories that group others are left out."""
    groups = {parent for name in growth for parent in view.predicates[name].parents}
    names = [name for name in growth if name not in groups or view.predicates[name].is_relation]
    names.sort(key=lambda name: -growth[name][-1]["beliefs"])
    return {name: growth[name] for name in names[: len(COLOURS)]}


def neighbours(card: Row) -> list[Row]:
    """The entity's surest neighbours, each relation in turn, placed on an ellipse around (0, 0)."""
    links: dict[tuple[str, bool], list[Row]] = {}
    for outgoing, rows in ((True, card["relations"]), (False, card["incoming"])):
        for row in rows:
            links.setdefault((row["predicate"], outgoing), []).append(row)
    ranked = sorted(
        (rank, link) for link, rows in links.items() for rank in range(min(len(rows), _NEIGHBOURS))
    )
    nodes: dict[str, Row] = {}
    for rank, (predicate, outgoing) in ranked:
        row = links[predicate, outgoing][rank]
        key, name = (row["keys"].object, row["object"]) if outgoing else (row["keys"].subject, row["subject"])
        if len(nodes) < _NEIGHBOURS:
            nodes.setdefault(key, {"key": key, "name": name, "predicate": predicate, "outgoing": outgoing})
    placed = sorted(nodes.values(), key=lambda node: node["predicate"])
    relations = list(dict.fromkeys(node["predicate"] for node in placed))
    for number, node in enumerate(placed):
        angle = 2 * math.pi * (number + 0.25) / len(placed)
        node |= {"x": round(130 * math.cos(angle)), "y": round(120 * math.sin(angle))}
        node["colour"] = COLOURS[relations.index(node["predicate"]) % len(COLOURS)]
    return placed
