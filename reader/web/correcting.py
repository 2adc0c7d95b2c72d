"""The pages and forms that correct a run. Each form names the very thing that it acts on."""

import secrets
from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import (
    abort,
    current_app,
    flash,
    g,
    get_flashed_messages,
    redirect,
    render_template,
    request,
    url_for,
)
from werkzeug.wrappers import Response

from ontology.errors import InputError
from ontology.fact import Fact
from reader.kb import feedback
from reader.kb.database import Row
from reader.kb.lookup import Found
from reader.kb.outcomes import summarise
from reader.kb.review import review_queue, skip, unskip
from reader.kb.verdicts import RefusedVerdict, verdicts_on
from reader.kb.why import explain
from reader.web.addresses import argument, blueprint, paging

_VERDICTS = {"accept": True, "reject": False, "withdraw": None}
_COMING_UP, _NOTICES_KEPT = 6, 100


@blueprint.get("/review")
def review() -> str:
    queue = review_queue(g.view, 1 + _COMING_UP, argument("predicate"))
    answer = explain(g.view, Found(queue[0]["keys"], [], [], [])) if queue else None
    return render_template("review.html", queue=queue, answer=answer)


@blueprint.get("/corrections")
def corrections() -> str:
    rows = feedback.corrections(g.view)
    paged = paging(len(rows))
    return render_template(
        "corrections.html", rows=rows[paged["rows"]], paging=paged, step=feedback.latest_step(g.view)
    )


@blueprint.app_template_global()
def notices() -> list[Row]:
    return [own for key in get_flashed_messages() if (own := _waiting().pop(key, None))][-1:]


def _waiting() -> dict[Any, Row]:
    """A notice may list more than a cookie holds, so the cookie has only its key."""
    return current_app.extensions.setdefault("notices", {})


def _with_notice(act: Callable[[], Row]) -> Callable[[], Response]:
    """Go back to the form's page, which then shows what the action says it did."""

    @wraps(act)
    def respond() -> Response:
        try:
            notice = act()
        except InputError as error:
            notice = {"kind": "problem", "message": str(error)}
            if isinstance(error, RefusedVerdict):
                notice["rivals"] = [g.view.spelled(rival) for rival in error.rivals]
                notice["forced"] = request.form.to_dict() if error.can_force else None
        waiting = _waiting()
        waiting[key := secrets.token_hex()] = notice
        for old in list(waiting)[:-_NOTICES_KEPT]:
            waiting.pop(old, None)
        flash(key)
        referrer = request.referrer or ""
        return redirect(referrer if referrer.startswith(request.host_url) else url_for("pages.overview"), 303)

    return respond


@blueprint.post("/judge")
@_with_notice
def judge() -> Row:
    form = request.form
    if form.get("verdict") not in _VERDICTS:
        abort(400, "A verdict is accept, reject or withdraw.")
    verdicts = verdicts_on(
        g.view,
        _VERDICTS[form["verdict"]],
        *(form.get(field, "") for field in Fact._fields),
        pattern=form.get("pattern", ""),
        alias=form.get("alias", ""),
        force="force" in form,
    )
    outcome = feedback.judge(g.view, verdicts, force="force" in form)
    return {
        "kind": "done",
        "message": summarise(outcome),
        "outcome": outcome,
        "undo": {"step": outcome["step"]},
    }


@blueprint.post("/skip")
@_with_notice
def put_off() -> Row:
    fact = Fact(*(request.form.get(field, "") for field in Fact._fields))
    message = f"Skipped {g.view.write(fact)}, which now comes last."
    return {"kind": "done", "message": message, "undo": {"skip": skip(g.view, fact)}}


@blueprint.post("/undo")
@_with_notice
def undo() -> Row:
    if number := request.form.get("skip", type=int):
        unskip(g.view, number)
        return {"kind": "undone", "message": "Undone: the skip."}
    if not (step := request.form.get("step", type=int)):
        abort(400, "An undo names the step that it takes back.")
    outcome = feedback.undo(g.view, step)
    return {"kind": "undone", "message": summarise(outcome, undone=True), "outcome": outcome}
