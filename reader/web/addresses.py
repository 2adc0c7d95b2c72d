"""The web app's addresses: making them, and reading their arguments."""

import math
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, g, request, url_for

blueprint = Blueprint("pages", __name__)

PAGE = 50


@blueprint.app_template_global()
def here(**changes: Any) -> str:
    """This page's address with some arguments changed; None removes one."""
    arguments = {**request.args.to_dict(flat=False), **changes}
    return f"{request.path}?{urlencode({k: v for k, v in arguments.items() if v is not None}, doseq=True)}"


@blueprint.app_template_global()
def link(page: str, **arguments: Any) -> str:
    """Another page's address, at the iteration that is being looked at."""
    given = {"iteration": request.args.get("iteration"), **arguments}
    return url_for(
        f"pages.{page}", **{name: value for name, value in given.items() if value not in (None, "")}
    )


def chosen_iteration() -> int | None:
    iteration = request.args.get("iteration", type=int)
    g.view.snapshot(iteration)
    return iteration


def argument(name: str) -> str:
    return request.args.get(name, "").strip()


def paging(count: int, size: int = PAGE) -> dict[str, Any]:
    last = max(math.ceil(count / size), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), last)
    return {"count": count, "page": page, "pages": last, "rows": slice((page - 1) * size, page * size)}
