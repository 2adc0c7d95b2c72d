"""The local web app: its server, and the guards around its pages."""

import logging
import secrets
from pathlib import Path
from typing import Any

import waitress
from flask import Flask, Response, abort, g, render_template, request
from werkzeug.exceptions import HTTPException

from ontology.errors import InputError
from reader.kb.view import View
from reader.web import correcting, pages  # noqa: F401  (they add their routes)
from reader.web.addresses import blueprint
from reader.web.rendering import configure_templates

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(run: Path) -> Flask:
    View.open(run).close()
    app = Flask("reader.web")
    app.config.update(
        # Another site can point its own name at 127.0.0.1; its requests then carry that name.
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
        SECRET_KEY=secrets.token_bytes(),
        SESSION_COOKIE_NAME="macroreader",
        SESSION_COOKIE_SAMESITE="Strict",
        MAX_CONTENT_LENGTH=2**20,
        MAX_FORM_MEMORY_SIZE=2**20,
    )
    configure_templates(app.jinja_env)
    app.register_blueprint(blueprint)

    @app.before_request
    def open_run() -> None:
        if request.blueprint is None:
            return
        if request.method == "POST" and request.origin != request.host_url.rstrip("/"):
            abort(403, "Forms are taken only from this app's own pages.")
        g.view = View.open(run)
        if request.method != "POST":
            g.view.execute("BEGIN")  # a page shows one state, even while a run writes
        g.last = g.view.last_iteration
        g.run = run.resolve().name

    @app.teardown_request
    def close_run(_: BaseException | None) -> None:
        if "view" in g:
            g.view.close()

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[str, int, dict[str, str]]:
        return f"{error.name}. {error.description}", error.code or 400, {"Content-Type": "text/plain"}

    @app.errorhandler(InputError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> tuple[str, int]:
        status = 400 if isinstance(error, InputError) else 503
        return render_template("problem.html", message=str(error)), status

    return app


def create_server(run: Path, port: int) -> Any:
    app = create_app(run)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        return waitress.create_server(app, host="127.0.0.1", port=port)
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from None
