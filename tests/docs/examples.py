"""Finds the examples in a page of the manual, and runs them."""

import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from reader.cli.app import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"(?:Save this as\s`(?P<file>[^`]+)`:\n\n)?```(?P<kind>\w*)\n(?P<text>.*?)```", re.DOTALL)
_COMMAND = re.compile(r"^(?:\$ )?(?:\S*/bin/)?macroreader ((?:.*\\\n)*.*)", re.MULTILINE)


def blocks(page):
    return _BLOCK.finditer(page.read_text("utf-8"))


def examples(page):
    return [block[0] for block in blocks(page)]


def commands(block):
    """The arguments of each `macroreader` line."""
    for line in _COMMAND.findall(block["text"]) if block["kind"] != "python" else ():
        words = shlex.split(line.replace("\\\n", " "), comments=True)
        yield words[: min((words.index(sign) for sign in "|>" if sign in words), default=None)]


def follow(page):
    """Do in the current folder all that the page does. Gives each command with what it printed."""
    printed, names = [], {}
    for block in blocks(page):
        if block["file"]:
            Path(block["file"]).write_text(block["text"], "utf-8")
        elif block["kind"] == "python":
            exec(block["text"], names)
        for arguments in commands(block):
            # A server never ends, and no test asks another host or has the benchmark's corpus.
            if not re.search("^serve|://|gathered/|shared/|runs/bench", " ".join(arguments)):
                result = CliRunner().invoke(app, arguments, catch_exceptions=False)
                assert result.exit_code == 0, (arguments, result.output)
                printed.append((" ".join(arguments), result.output))
    return printed
