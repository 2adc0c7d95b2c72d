"""The web app's pages. Each opens the run afresh, so a run in progress shows as far as it has come."""

from flask import g, render_template, request

from ontology.agreement import BELIEF, STATED
from ontology.errors import InputError
from ontology.fact import Fact
from reader.kb import browse, feedback
from reader.kb.cards import entity_card
from reader.kb.database import PROPOSALS, Row
from reader.kb.evidence import evidence
from reader.kb.glossary import NOTATION
from reader.kb.lookup import near_names, readings, substitution
from reader.kb.patterns import pattern_card
from reader.kb.patterns import patterns as list_patterns
from reader.kb.quotations import forms_of_fact
from reader.kb.why import ask
from reader.kb.why_not import loss_of
from reader.web.addresses import PAGE, argument, blueprint, chosen_iteration, paging
from reader.web.rendering import largest, neighbours

_QUOTED_FACTS, _CHANGES_SHOWN = 6, 12


@blueprint.get("/")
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


@blueprint.get("/status")
def status() -> dict[str, int | None]:
    return {"iteration": g.last}


@blueprint.get("/changes")
def changes() -> str:
    iteration = g.view.or_last(chosen_iteration())
    return render_template("changes.html", changes=browse.changes(g.view, iteration, most=_CHANGES_SHOWN))


@blueprint.get("/compare")
def compare() -> str:
    start, end = request.args.get("from", 0, type=int), request.args.get("to", type=int)
    rows = browse.differences(g.view, None, start, end, argument("predicate") or None)
    rows = [row for row in rows if argument("change") in ("", row["change"])]
    paged = paging(len(rows))
    shown = [
        row | {"detail": loss_of(g.view, row["keys"], start, end) if row["change"] == "removed" else ""}
        for row in rows[paged["rows"]]
    ]
    return render_template("compare.html", rows=shown, paging=paged, start=start, end=end)


@blueprint.get("/beliefs")
@blueprint.get("/stated", endpoint="stated", defaults={"standing": STATED})
@blueprint.get("/near-misses", endpoint="near_misses", defaults={"standing": browse.CANDIDATE})
def beliefs(standing: str = BELIEF) -> str:
    predicate = argument("predicate") and g.view.find_predicate(argument("predicate"))
    chosen = browse.Beliefs(
        g.view,
        chosen_iteration(),
        predicate=predicate,
        search=argument("q"),
        min_confidence=request.args.get("min", 0.0, type=float),
        only_new=bool(argument("new")),
        name=argument("name"),
        side=argument("side"),
        standings=[standing],
    )
    usual = "iteration" if standing == BELIEF else "confidence"
    order = argument("sort") if argument("sort") in browse.BELIEF_ORDERS else usual
    descending, paged, typed = argument("order") != "up", paging(chosen.count()), argument("q")
    found = readings(g.view, typed, in_corpus=True) if typed and not paged["count"] else []
    return render_template(
        "beliefs.html",
        rows=chosen.rows(order, descending=descending, limit=PAGE, offset=paged["rows"].start),
        order=order,
        descending=descending,
        paging=paged,
        predicate=predicate,
        standing=standing,
        totals=browse.growth(g.view).get(predicate) if standing == BELIEF else None,
        substitutions=[said for own in chosen.meant[:1] for said in substitution(g.view, typed, own)],
        known=list(dict.fromkeys(reading.key for reading in found)),
        near=near_names(g.view, typed) if typed and not (paged["count"] or found) else [],
    )


@blueprint.get("/entity")
def entity() -> str | tuple[str, int]:
    try:
        card = entity_card(g.view, argument("name"), chosen_iteration())
    except InputError as error:
        return render_template(
            "problem.html", message=str(error), near=near_names(g.view, argument("name"))
        ), 400
    specific = {name for sense in card["senses"] for name in sense}
    facts = [row for row in card["categories"] if row["predicate"] in specific]
    facts += card["relations"] + card["incoming"] + card["stated"]
    facts = [row for row in facts if row["sources"] != ["seed"]]
    paged = paging(len(facts), _QUOTED_FACTS)
    quoted = [_with_quotations(row) for row in facts[paged["rows"]]]
    return render_template(
        "entity.html", card=card, specific=specific, neighbours=neighbours(card), quoted=quoted, paging=paged
    )


def _with_quotations(row: Row) -> Row:
    quoting = [each for each in evidence(g.view, row["keys"], chosen_iteration()) if each["quotation"]]
    return row | {"evidence": quoting, "forms": forms_of_fact(g.view, row["keys"])}


@blueprint.get("/proposals")
def proposals() -> str:
    rows, known = g.view.get_meta(PROPOSALS), g.view.predicates.names()
    return render_template(
        "proposals.html", rows=rows and [row for row in rows if row["predicate"] not in known]
    )


@blueprint.get("/help")
def help() -> str:
    return render_template("help.html", notation=NOTATION)


@blueprint.get("/why")
def why() -> str:
    if not argument("predicate"):
        return render_template("why.html", answer=None)
    predicate, subject, object_ = map(argument, Fact._fields)
    return render_template("why.html", answer=ask(g.view, predicate, subject, object_, chosen_iteration()))


@blueprint.get("/patterns")
@blueprint.get("/rules", endpoint="rules", defaults={"rules": True})
def patterns(rules: bool = False) -> str:
    source = "rules" if rules else argument("source")
    chosen = {"predicate": argument("predicate"), "source": source, "search": argument("q")}
    rows = list_patterns(g.view, chosen_iteration(), change=argument("change"), **chosen)
    paged = paging(len(rows))
    return render_template(
        "patterns.html",
        rows=rows[paged["rows"]],
        paging=paged,
        rules=rules,
        sources=[source for (source,) in g.view.execute("SELECT DISTINCT source FROM patterns")],
        accepted={
            (row["predicate"], row["subject"])
            for row in feedback.corrections(g.view)
            if (row["kind"], row["verdict"]) == ("pattern", "accepted")
        },
    )


@blueprint.get("/pattern")
def pattern() -> str:
    card = pattern_card(g.view, argument("predicate"), request.args.get("pattern", ""), chosen_iteration())
    paged = paging(len(card["cited"]))
    cited = [
        row | g.view.spelled(fact := g.view.fact(row["fact"])) | {"forms": forms_of_fact(g.view, fact)}
        for row in card["cited"][paged["rows"]]
    ]
    return render_template("pattern.html", card=card, cited=cited, paging=paged)


@blueprint.route("/annotate", methods=["GET", "POST"])
def annotate() -> str:
    # A browser sends a line break as two characters.
    text, annotation = request.form.get("text", "").replace("\r\n", "\n"), None
    if text.strip():
        from reader.annotation.batches import annotate_texts  # slow to load, and no other page needs them
        from reader.annotation.current import current_reader

        (annotation,) = annotate_texts(current_reader(g.view.folder), [text])
    return render_template("annotate.html", text=text, annotation=annotation)
