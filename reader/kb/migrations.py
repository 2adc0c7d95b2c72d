"""Brings a run that an earlier release wrote to the present format.

Each step describes its old format for good, so it shares no table or wording with the present code.
"""

import json
import re
import sqlite3
from functools import cache

from reader.text.names import fold

FORMAT_VERSION = 2


def migrate(connection: sqlite3.Connection) -> None:
    """Another process may have been quicker, so call this within a transaction."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    for step in (_to_format_2,)[version - 1 :]:
        step(connection)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _to_format_2(connection: sqlite3.Connection) -> None:
    """Patterns get identities. A verdict on a text becomes one on each pattern that had that text."""
    connection.create_function("identity_of", 2, cache(format_1_identity), deterministic=True)
    connection.create_function("fold", 1, fold, deterministic=True)
    for statement in _TO_FORMAT_2.split(";"):
        connection.execute(statement)
    for (stored,) in connection.execute("SELECT value FROM meta WHERE key = 'settings'").fetchall():
        preset, sources = (json.loads(stored)[name] for name in ("preset", "sources"))
        offered = _FORMAT_1_SOURCES[: 2 if preset == "paper" else None]
        chosen = [name for name in sources if name in offered]
        options = {
            "preset": preset,
            "sources": None if len(chosen) == len(offered) else chosen,
            "extra_sources": [name for name in sources if name not in offered],
        }
        connection.execute("INSERT INTO meta VALUES ('options', ?)", [json.dumps(options)])


_FORMAT_1_SOURCES = ("cbl", "seal", "syphon", "spelling", "topic", "rules")
_TO_FORMAT_2 = """
    ALTER TABLE evidence ADD COLUMN feature TEXT;
    UPDATE evidence SET feature = identity_of(source, pattern);
    ALTER TABLE patterns ADD COLUMN feature TEXT;
    UPDATE patterns SET feature = identity_of(source, pattern);
    -- Should two patterns in use get one identity, the later keeps its text for one.
    UPDATE patterns SET feature = pattern WHERE dropped IS NULL AND id NOT IN
        (SELECT min(id) FROM patterns WHERE dropped IS NULL GROUP BY predicate, feature, source);
    DROP INDEX patterns_in_use;
    CREATE UNIQUE INDEX patterns_in_use ON patterns (predicate, feature, source) WHERE dropped IS NULL;
    CREATE INDEX patterns_by_feature ON patterns (predicate, feature);
    CREATE TEMP TABLE rekeyed AS
        SELECT DISTINCT v.id, batch, after, undone, kind, v.predicate, coalesce(feature, subject) AS subject,
            object, accepted
        FROM verdicts v LEFT JOIN patterns p
            ON kind = 'pattern' AND p.predicate = v.predicate AND pattern = subject;
    DROP VIEW standing_verdicts;
    DROP TABLE verdicts;
    CREATE TABLE verdicts (
        id INTEGER PRIMARY KEY, batch INTEGER NOT NULL, after INTEGER NOT NULL,
        undone INTEGER NOT NULL DEFAULT 0, kind TEXT NOT NULL, predicate TEXT NOT NULL, subject TEXT NOT NULL,
        object TEXT NOT NULL, accepted INTEGER, aliases TEXT NOT NULL DEFAULT '[]',
        rivals TEXT NOT NULL DEFAULT '[]'
    );
    CREATE VIEW standing_verdicts AS
        SELECT * FROM verdicts WHERE accepted IS NOT NULL
        AND id IN (SELECT max(id) FROM verdicts WHERE NOT undone GROUP BY kind, predicate, subject, object);
    INSERT INTO verdicts (batch, after, undone, kind, predicate, subject, object, accepted)
        SELECT batch, after, undone, kind, predicate, subject, object, accepted FROM rekeyed
        ORDER BY id, subject;
    DROP TABLE rekeyed;
    -- A verdict that only repeats the one before it was never a step of its own.
    DELETE FROM verdicts WHERE id IN (SELECT id FROM (
        SELECT id, accepted = lag(accepted) OVER (PARTITION BY kind, predicate, subject, object ORDER BY id)
            AS repeats
        FROM verdicts WHERE NOT undone
    ) WHERE repeats);
    UPDATE verdicts SET aliases = (SELECT json_group_array(json_array(alias, key)) FROM aliases
        WHERE key IN (subject, object)) WHERE kind = 'fact' AND NOT accepted;
    -- Whatever clashes with an accepted fact and is believed beside it was let in by --force.
    UPDATE verdicts AS v SET rivals = (SELECT json_group_array(json_array(f.predicate, f.subject, f.object))
        FROM facts f CROSS JOIN beliefs ON iteration = -1 AND fact = f.id
        WHERE f.subject IN (v.subject, v.object) OR (f.object != '' AND f.object = v.object)
    ) WHERE kind = 'fact' AND accepted;
    UPDATE names SET folded = fold(key);
    ALTER TABLE refusals ADD COLUMN teaches INTEGER NOT NULL DEFAULT 1;
    CREATE TABLE candidates (bucket INTEGER PRIMARY KEY, content BLOB NOT NULL);
    CREATE TABLE checkpoints (
        iteration INTEGER, part TEXT, content BLOB NOT NULL, PRIMARY KEY (iteration, part)
    );
    CREATE TABLE skips (id INTEGER PRIMARY KEY AUTOINCREMENT, fact INTEGER NOT NULL);
    CREATE TABLE stated_beneath (
        iteration INTEGER, fact INTEGER, confidence REAL NOT NULL, promoted INTEGER NOT NULL,
        sources TEXT NOT NULL, PRIMARY KEY (iteration, fact)
    ) WITHOUT ROWID;
    -- This makes the next iteration cite all its evidence anew, in the present wording.
    DELETE FROM meta WHERE key = 'rejected patterns';
    CREATE TABLE sums (
        subject TEXT, predicate TEXT, object TEXT, bar REAL, amounts TEXT,
        PRIMARY KEY (subject, predicate, object)
    ) WITHOUT ROWID;
    CREATE TABLE stated (
        iteration INTEGER, fact INTEGER, confidence REAL NOT NULL, promoted INTEGER NOT NULL,
        sources TEXT NOT NULL, PRIMARY KEY (iteration, fact)
    ) WITHOUT ROWID;
    CREATE TABLE lapses (
        subject TEXT, predicate TEXT, object TEXT, count INTEGER, PRIMARY KEY (subject, predicate, object)
    ) WITHOUT ROWID;
    CREATE TABLE withheld (fact INTEGER PRIMARY KEY, reason TEXT NOT NULL, cause INTEGER);
    CREATE TABLE micro_reader (arrays BLOB NOT NULL);
    INSERT INTO meta
        SELECT 'agreement', json_object('sources', iif(is_paper, sources, min(sources, 2)),
            'independent', NOT is_paper AND sources > 1)
        FROM (SELECT json_extract(value, '$.preset') = 'paper' AS is_paper,
            json_array_length(value, '$.sources') AS sources FROM meta WHERE key = 'settings')
"""
_FIELD = '(?P<%s>[^_"]*_%s.*?)(?: for "(?P<%s>.*?)")?'
_WHERE = '(?: under "(?P<heading>.*)"| (?P<scope>anywhere))?(?: on any page| in (?P<page>.*))?'
_PAIR = r"(?P<form>_[12])%s(?P<other>_[12])"
_FORMAT_1_WORDINGS = {
    "seal": [
        r"<th>(?P<header>.*?)(?P<form></th><td>.*_[12]) in a page about (?P<about>_[12])",
        _FIELD % ("form", "[12]", "header")
        + "(?: (?P<joint>…|with) "
        + _FIELD % ("form_second", "[12]", "header_second")
        + f")?{_WHERE}",
        _FIELD % ("form", "", "header") + _WHERE,
    ],
    "syphon": [
        r"(?P<form>_ is) an? (?P<label>.*)",
        r"the (?P<label>.*) (?P<form>of _)",
        r"(?P<form>_[12] is) a (?P<other>_[12]) (?P<label>.*)",
    ],
    "spelling": [_PAIR % " (?P<overlap>begins|ends|is formed) (?:with|from) "],
    "topic": [
        "(?P<around>the page on) " + _PAIR % " (?P<share>.*) names ",
        "(?P<around>pages that mention|those listed with) "
        + _PAIR % " (?P<lead>.*) (?:name|have) "
        + r" \((?P<votes>.*)\)",
    ],
}
_FORMAT_1_WORDS = {
    "scope": {"anywhere": "page"},
    "overlap": {"begins": "start", "ends": "end", "is formed": "stem"},
    "around": {"the page on": "page", "pages that mention": "mentions", "those listed with": "lists"},
    "share": {"nearly always": "0.75", "mostly": "0.5", "often": "0.25", "sometimes": "0.1", "seldom": "0"},
    "lead": {"nearly always": "0.8", "mostly": "0.65", "most often": "0.5", "often": "0.3", "seldom": "0"},
    "votes": {"repeatedly": "1.5", "clearly": "0.6", "weakly": "0"},
}


def format_1_identity(source: str, description: str) -> str:
    """The identity of the feature that format 1 knew only by its description."""
    matches = (re.fullmatch(wording, description) for wording in _FORMAT_1_WORDINGS.get(source, ()))
    if not (match := next(filter(None, matches), None)):
        return description
    parts = {
        "lead" if name == "share" else name: _FORMAT_1_WORDS.get(name, {}).get(text, text.strip())
        for name, text in match.groupdict().items()
        if text
    }
    form = parts.pop("form")
    if parts.pop("joint", None) == "…" and "_2" in form:
        # Turning a pair round had also swapped these marks in its headers and its URL.
        for name in parts.keys() - {"form_second"}:
            parts[name] = re.sub("_[12]", lambda mark: "_2" if mark[0] == "_1" else "_1", parts[name])
    about, other = parts.pop("about", None), parts.pop("other", None)
    form = " ".join(filter(None, (about and f"[{about}]", form, other)))
    return "\t".join([form, *(f"{name}={text}" for name, text in parts.items())])
