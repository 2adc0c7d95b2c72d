"""A run's summary as one HTML file that needs nothing else."""

from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader

from reader.kb import browse
from reader.kb.database import Row
from reader.kb.evidence import evidence, shareable
from reader.kb.feedback import corrections
from reader.kb.patterns import patterns
from reader.kb.quotations import forms_of_fact
from reader.kb.view import View
from reader.output.files import check_out, write_out
from reader.web.rendering import configure_templates, largest

_SAMPLE, _QUOTED, _PATTERNS = 12, 2, 6


def write_report(view: View, out: Path) -> None:
    check_out(out, [view.folder])
    environment = Environment(loader=PackageLoader("reader.web"), autoescape=True)
    configure_templates(environment)
    with view.transaction(write=False):
        predicates, growth = browse.predicates(view), browse.growth(view)
        learned: dict[str, list[Row]] = {}
        for row in browse.Beliefs(view).rows():
            if row["sources"] != ["seed"]:
                learned.setdefault(row["predicate"], []).append(row)
        page = environment.get_template("report.html").render(
            run=view.folder.resolve().name,
            style=files("reader.web").joinpath("static/style.css").read_text("utf-8"),
            predicates=predicates,
            iterations=browse.iterations(view),
            growth=growth,
            largest=largest(view, growth),
            corrections=len(corrections(view)),
            sections=[
                _section(view, name, learned[name]) for name in view.predicates.names() if name in learned
            ],
        )
    write_out(out, page.encode())


def _section(view: View, predicate: str, rows: list[Row]) -> Row:
    """The sample runs evenly from the surest belief to the least sure, so that it does not flatter."""
    sample = [
        rows[n] for n in sorted({round(step * (len(rows) - 1) / (_SAMPLE - 1)) for step in range(_SAMPLE)})
    ]
    quoted = [
        passage | {"forms": forms_of_fact(view, row["keys"])}
        for row in sample
        for passage in [each for each in evidence(view, row["keys"]) if each["quotation"]][:1]
    ]
    in_use = patterns(view, predicate=predicate)
    return {
        "predicate": predicate,
        "count": len(rows),
        "sample": sample,
        "quoted": shareable(view, quoted[:_QUOTED]),
        "patterns": shareable(view, in_use[:_PATTERNS]),
        "pattern_count": len(in_use),
    }
