"""The web app's pages. Each opens the run afresh, so a run in progress shows as far as it has come."""

import math
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, abort, flash, g, redirect, render_template, request, session, url_for
from werkzeug.wrappers import Response

from ontology.agreement import BELIEF, STATED
from ontology.errors import InputError
from ontology.fact import Fact
from reader.kb import browse, feedback
from reader.kb.cards import entity_card, pattern_card
from reader.kb.quotations import forms_of_fact
from reader.kb.review import review_queue
from reader.kb.why import evidence, explain
from reader.web.rendering import largest, neighbours

pages = Blueprint("pages", __name__)

_PAGE = 50
_QUOTED_BELIEFS = 6


@pages.app_template_global()
def here(**changes: Any) -> str:
    """This page's address with some arguments changed; None removes one."""
    arguments = {**request.args.to_dict(flat=False), **changes}
    return f"{request.path}?{urlencode({k: v for k, v in arguments.items() if v is not None}, doseq=True)}"


@pages.app_template_global()
def link(page: str, **arguments: Any) -> str:
    """Another page's address, at the iteration that is being looked at."""
    given = {"iteration": request.args.get("iteration"), **arguments}
    return url_for(
        f"pages.{page}", **{name: value for name, value in given.items() if value not in (None, "")}
    )


def _iteration() -> int | None:
    iteration = request.args.get("iteration", type=int)
    g.view.snapshot(iteration)
    return iteration


def _argument(name: str) -> str:
    return request.args.get(name, "").strip()


def _paging(count: int) -> dict[str, int]:
    last = max(math.ceil(count / _PAGE), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), last)
    return {"count": count, "page": page, "pages": last, "offset": (page - 1) * _PAGE}


@pages.get("/")
def overview() -> str:
    growth = browse.growth(g.view)
    return render_template(
        "overview.html",
        predicates=browse.predicates(g.view),
        iterations=browse.iterations(g.view),
        growth=growth,
        largest=largest(g.view, growth),
        corrections=len(feedback.corrections(g.view)),
    )


@pages.get("/status")
def status() -> dict[str, int | None]:
    return {"iteration": g.last}


@pages.get("/changes")
def changes() -> str:
    iteration = g.last if _iteration() is None else _iteration()
    return render_template("changes.html", changes=browse.changes(g.view, iteration or 0, most=12))


@pages.get("/beliefs")
@pages.get("/stated", endpoint="stated", defaults={"stated": True})
def beliefs(stated: bool = False) -> str:
    predicate = _argument("predicate") and g.view.find_predicate(_argument("predicate"))
    chosen = browse.Beliefs(
        g.view,
        _iteration(),
        predicate=predicate,
        search=_argument("q"),
        min_confidence=request.args.get("min", 0.0, type=float),
        only_new=bool(_argument("new")),
        standings=[STATED if stated else BELIEF],
    )
    order = (
        _argument("sort")
        if _argument("sort") in browse.BELIEF_ORDERS
        else "confidence"
        if stated
        else "iteration"
    )
    descending = _argument("order") != "up"
    paging = _paging(chosen.count())
    return render_template(
        "beliefs.html",
        rows=chosen.rows(order, descending=descending, limit=_PAGE, offset=paging["offset"]),
        order=order,
        descending=descending,
        paging=paging,
        predicate=predicate,
        stated=stated,
        totals=None if stated else browse.growth(g.view).get(predicate),
        near=g.view.near_name(_argument("q")) if _argument("q") and not paging["count"] else "",
    )


@pages.get("/entity")
def entity() -> str:
    card = entity_card(g.view, _argument("name"), _iteration())
    specific = {name for sense in card["senses"] for name in sense}
    shown = [row for row in card["categories"] if row["predicate"] in specific] + card["relations"]
    quoted = (
        row | {"evidence": passages, "forms": forms_of_fact(g.view, row["keys"])}
        for row in shown + card["incoming"] + card["stated"]
        if (passages := [each for each in evidence(g.view, row["keys"], _iteration()) if each["quotation"]])
    )
    return render_template(
        "entity.html",
        card=card,
        specific=specific,
        neighbours=neighbours(card),
        quoted=list(islice(quoted, _QUOTED_BELIEFS)),
    )


@pages.get("/why")
def why() -> str:
    if not _argument("predicate"):
        return render_template("why.html", answer=None)
    fact = g.view.find_fact(*map(_argument, Fact._fields))
    return render_template("why.html", answer=explain(g.view, fact, _iteration()))


@pages.get("/patterns")
@pages.get("/rules", endpoint="rules", defaults={"rules": True})
def patterns(rules: bool = False) -> str:
    source = "rules" if rules else _argument("source")
    chosen = {"predicate": _argument("predicate"), "source": source, "search": _argument("q")}
    rows = browse.patterns(g.view, _iteration(), **chosen)
    paging = _paging(len(rows))
    return render_template(
        "patterns.html",
        rows=rows[paging["offset"] :][:_PAGE],
        paging=paging,
        rules=rules,
        sources=[source for (source,) in g.view.execute("SELECT DISTINCT source FROM patterns")],
        accepted={
            (row["predicate"], row["subject"])
            for row in feedback.corrections(g.view)
            if (row["kind"], row["verdict"]) == ("pattern", "accepted")
        },
    )


@pages.get("/pattern")
def pattern() -> str:
    card = pattern_card(g.view, _argument("predicate"), request.args.get("pattern", ""))
    return render_template("pattern.html", card=card)


@pages.get("/review")
def review() -> str:
    skipped = request.args.getlist("skip", type=int)
    queue = review_queue(g.view, len(skipped) + 7, _argument("predicate"))
    queue = [row for row in queue if g.view.fact_id(row["keys"]) not in skipped]
    return render_template(
        "review.html",
        queue=queue,
        answer=explain(g.view, queue[0]["keys"]) if queue else None,
        skipping=skipped + [g.view.fact_id(row["keys"]) for row in queue[:1]],
    )


@pages.get("/corrections")
def corrections() -> str:
    rows = feedback.corrections(g.view)
    paging = _paging(len(rows))
    return render_template("corrections.html", rows=rows[paging["offset"] :][:_PAGE], paging=paging)


@pages.route("/annotate", methods=["GET", "POST"])
def annotate() -> str:
    # A browser sends a line break as two characters.
    text, annotation = request.form.get("text", "").replace("\r\n", "\n"), None
    if text.strip():
        from reader.annotation.batches import annotate_texts  # slow to load, and no other page needs them
        from reader.annotation.current import current_reader

        (annotation,) = annotate_texts(current_reader(g.view.folder), [text])
    return render_template("annotate.html", text=text, annotation=annotation)


@pages.post("/judge")
def judge() -> Response:
    form = request.form
    if form.get("verdict") not in ("accept", "reject"):
        abort(400, "A verdict is accept or reject.")
    try:
        verdicts = feedback.verdicts_on(
            g.view,
            form["verdict"] == "accept",
            *(form.get(field, "") for field in Fact._fields),
            pattern=form.get("pattern", ""),
            alias=form.get("alias", ""),
            force="force" in form,
        )
        flash(feedback.summarise(feedback.judge(g.view, verdicts, force="force" in form)), "done")
    except InputError as error:
        session["refused verdict"] = form.to_dict()
        flash(str(error), "problem")
    return _back()


@pages.post("/undo")
def undo() -> Response:
    try:
        flash(feedback.summarise(feedback.undo(g.view), undone=True), "undone")
    except InputError as error:
        flash(str(error), "problem")
    return _back()


def _back() -> Response:
    referrer = request.referrer or ""
    return redirect(referrer if referrer.startswith(request.host_url) else url_for("pages.overview"), 303)
