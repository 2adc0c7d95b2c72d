"""`macroreader index`."""

from typing import TYPE_CHECKING, Annotated

import typer

from ontology.mistakes import some
from reader.cli.output import AsJson, print_json, progress_bar, say

if TYPE_CHECKING:
    from reader.index.store import Index

commands = typer.Typer()
Corpora = Annotated[list[str], typer.Argument(help="Files, folders, quoted globs or URLs such as s3://.")]
Workers = Annotated[int | None, typer.Option(help="Local processes.", show_default="one a core")]
Scheduler = Annotated[str | None, typer.Option(help="Address of a Dask scheduler to work on.")]
TextField = Annotated[
    str | None, typer.Option(help="The field or column that holds the text, in JSON, CSV or Parquet.")
]


@commands.command()
def index(
    corpus: Corpora,
    out: Annotated[
        str, typer.Option(help="The index's folder: new, empty, or an index to bring up to date.")
    ],
    workers: Workers = None,
    tagger: Annotated[
        str | None, typer.Option(help="builtin, or spacy:MODEL.", show_default="as before, or builtin")
    ] = None,
    scheduler: Scheduler = None,
    text_field: TextField = None,
    force: Annotated[
        bool, typer.Option("--force", help="Go on though much would be dropped, and drop unreadable files.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Read a corpus into an index. Run it again to carry on, or to take in new, changed and removed files."""
    from reader.index.build import build_index

    with progress_bar() as progress:
        built = build_index(
            corpus,
            out,
            workers=workers,
            tagger=tagger,
            scheduler=scheduler,
            text_field=text_field,
            force=force,
            progress=progress,
        )
    if as_json:
        print_json(built.summary)
    else:
        say(report(built))


def report(built: "Index") -> str:
    from reader.index.layout import SKIPPED

    summary = built.summary
    lines = [
        f"{built.path}: {summary['documents']:,} documents and {summary['tokens']:,} tokens, "
        f"from {summary['files']:,} files ({summary['files_read']:,} read now)."
    ]
    if dropped := summary["files_dropped"]:
        lines.append(f"Dropped {dropped:,} files that were indexed before and are not in this corpus.")
    if unreadable := summary["files_unreadable"]:
        lines.append(
            f"Could not read {some(unreadable, 3)}, so what was read earlier stays. "
            "If that is gone for good, add --force."
        )
    if summary["repaired"]:
        lines.append("Some of the index's files were damaged, and have been made again.")
    if summary["skipped"]:
        lines.append(f"Skipped, and listed in {built.path}/{SKIPPED}:")
        lines += [f"{count:>10,}  {reason}" for reason, count in summary["skipped"].items()]
    return "\n".join(lines)
