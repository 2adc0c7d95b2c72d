"""`accept`, `reject`, `withdraw` and `undo`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from ontology.errors import InputError
from reader.cli.inspect import RunFolder
from reader.cli.output import AsJson, print_json, say

commands = typer.Typer()


Predicate = Annotated[str, typer.Argument(help="A category or relation.")]
Subject = Annotated[str, typer.Argument(help="A name.")]
Object = Annotated[str, typer.Argument(help="The second name of a relation.")]
Pattern = Annotated[
    str, typer.Option("--pattern", "--rule", help="A pattern, wrapper or rule, as `show --patterns` has it.")
]
Alias = Annotated[str, typer.Option(help="An alias that was merged into another name.")]


def _command(accepted: bool) -> Callable[..., None]:
    def command(
        run: RunFolder,
        predicate: Predicate = "",
        subject: Subject = "",
        object: Object = "",
        pattern: Pattern = "",
        alias: Alias = "",
        file: Annotated[
            Path | None,
            typer.Option(
                "--file",
                "--from",
                help="A CSV file with the columns predicate, subject, object; or predicate, pattern. "
                "A verdict column (accept, reject or blank) decides row by row.",
            ),
        ] = None,
        force: Annotated[
            bool, typer.Option("--force", help="Take an unknown name as typed; allow a name a second sense.")
        ] = False,
        as_json: AsJson = False,
    ) -> None:
        from reader.kb.feedback import judge
        from reader.kb.verdicts import read_verdicts, verdicts_on
        from reader.kb.view import View

        view = View.open(run)
        if not file:
            typed = (predicate, subject, object)
            verdicts = verdicts_on(view, accepted, *typed, pattern=pattern, alias=alias, force=force)
        elif predicate or pattern or alias:
            raise InputError("Give either --file or one thing to judge, not both.")
        else:
            verdicts = read_verdicts(view, file, accepted, force=force)
        _report(judge(view, verdicts, force=force, source=str(file or "")), as_json)

    return command


commands.command("accept", help="Make a fact a belief for good, or keep a pattern, rule or alias.")(
    _command(True)
)
commands.command("reject", help="Remove a fact, pattern, rule or alias, with what rests on it.")(
    _command(False)
)


@commands.command()
def withdraw(
    run: RunFolder,
    predicate: Predicate = "",
    subject: Subject = "",
    object: Object = "",
    pattern: Pattern = "",
    alias: Alias = "",
    as_json: AsJson = False,
) -> None:
    """Take back your verdict on one fact, pattern, rule or alias, whenever you gave it."""
    from reader.kb.feedback import judge
    from reader.kb.verdicts import verdicts_on
    from reader.kb.view import View

    view = View.open(run)
    _report(
        judge(view, verdicts_on(view, None, predicate, subject, object, pattern=pattern, alias=alias)),
        as_json,
    )


@commands.command()
def undo(run: RunFolder, as_json: AsJson = False) -> None:
    """Take back the latest accept, reject or withdraw. Repeat it to go further back."""
    from reader.kb import feedback
    from reader.kb.view import View

    _report(feedback.undo(View.open(run)), as_json, undone=True)


def _report(outcome: dict[str, Any], as_json: bool, undone: bool = False) -> None:
    from reader.kb.outcomes import summarise
    from reader.kb.view import written

    if as_json:
        print_json(outcome)
        return
    say(summarise(outcome, undone))
    lines = [
        f"  {sign} {written(row)}{' (stated)' * key.startswith('stated')}  {row['detail']}".rstrip()
        for sign, key in (("+", "added"), ("-", "removed"), ("+", "stated_restored"), ("-", "stated_removed"))
        for row in outcome[key]
    ] + [
        f"  {sign} pattern '{row['pattern']}' of {row['predicate']}"
        for sign, key in (("+", "patterns_restored"), ("-", "patterns_removed"))
        for row in outcome[key]
    ]
    for line in lines:
        say(line)
