CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE iterations (number INTEGER PRIMARY KEY);

-- The ontology in a form that is quick to read. A predicate that was edited out stays, for the history.
CREATE TABLE predicates (name TEXT PRIMARY KEY, active INTEGER NOT NULL, definition TEXT NOT NULL);

CREATE TABLE names (key TEXT PRIMARY KEY, spelling TEXT NOT NULL, folded TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX names_by_folded ON names (folded);

CREATE TABLE facts (id INTEGER PRIMARY KEY, predicate TEXT NOT NULL, subject TEXT NOT NULL, object TEXT NOT NULL);
CREATE UNIQUE INDEX facts_by_subject ON facts (subject, predicate, object);
CREATE INDEX facts_by_object ON facts (object) WHERE object != '';

-- What each iteration ended with. Iteration -1 is the present: the last iteration, amended.
CREATE TABLE beliefs (
    iteration INTEGER, fact INTEGER, confidence REAL NOT NULL, promoted INTEGER NOT NULL, sources TEXT NOT NULL,
    PRIMARY KEY (iteration, fact)
) WITHOUT ROWID;
CREATE TABLE stated (
    iteration INTEGER, fact INTEGER, confidence REAL NOT NULL, promoted INTEGER NOT NULL, sources TEXT NOT NULL,
    PRIMARY KEY (iteration, fact)
) WITHOUT ROWID;
-- Facts that were beliefs only by a verdict, and would be stated without it.
CREATE TABLE stated_beneath (
    iteration INTEGER, fact INTEGER, confidence REAL NOT NULL, promoted INTEGER NOT NULL, sources TEXT NOT NULL,
    PRIMARY KEY (iteration, fact)
) WITHOUT ROWID;
CREATE TABLE retractions (
    fact INTEGER, iteration INTEGER, reason TEXT NOT NULL, detail TEXT NOT NULL, PRIMARY KEY (fact, iteration)
) WITHOUT ROWID;
CREATE TABLE totals (
    iteration INTEGER, predicate TEXT, beliefs INTEGER, promoted INTEGER, retracted INTEGER, confidence REAL,
    stopped TEXT, PRIMARY KEY (iteration, predicate)
) WITHOUT ROWID;

-- Evidence holds from iteration `since` until just before `until`.
CREATE TABLE evidence (
    id INTEGER PRIMARY KEY, fact INTEGER NOT NULL, since INTEGER NOT NULL, until INTEGER,
    source TEXT, pattern TEXT, weight REAL, passage INTEGER, feature TEXT
);
CREATE INDEX evidence_by_fact ON evidence (fact);
CREATE TABLE premises (
    evidence INTEGER, position INTEGER, premise INTEGER NOT NULL, PRIMARY KEY (evidence, position)
) WITHOUT ROWID;
CREATE INDEX premises_by_premise ON premises (premise);
CREATE TABLE passages (id INTEGER PRIMARY KEY, quotation TEXT, url TEXT, title TEXT);

-- One row for each time that a pattern was learned. `feature` is its identity and `pattern` its description.
-- `supporters` is a JSON list of facts' ids, and `withdrawn` says why a correction has put it out of use.
CREATE TABLE patterns (
    id INTEGER PRIMARY KEY, predicate TEXT, source TEXT, pattern TEXT, score REAL, support INTEGER,
    supporters TEXT, learned INTEGER, last_seen INTEGER, dropped INTEGER, withdrawn TEXT, feature TEXT
);
CREATE UNIQUE INDEX patterns_in_use ON patterns (predicate, feature, source) WHERE dropped IS NULL;
CREATE INDEX patterns_by_text ON patterns (predicate, pattern);
CREATE INDEX patterns_by_feature ON patterns (predicate, feature);

-- These six hold the last iteration only. `amounts` is a JSON list in the order of the meta key "terms".
-- The next iteration learns only from the refusals that `teaches` marks. For `candidates`, see candidates.py.
CREATE TABLE sums (
    subject TEXT, predicate TEXT, object TEXT, bar REAL, amounts TEXT, PRIMARY KEY (subject, predicate, object)
) WITHOUT ROWID;
CREATE TABLE scores (
    subject TEXT, predicate TEXT, object TEXT, source TEXT, score REAL,
    PRIMARY KEY (subject, predicate, object, source)
) WITHOUT ROWID;
CREATE TABLE refusals (
    subject TEXT, predicate TEXT, object TEXT, confidence REAL, reason TEXT, detail TEXT,
    teaches INTEGER NOT NULL DEFAULT 1, PRIMARY KEY (subject, predicate, object)
) WITHOUT ROWID;
CREATE TABLE candidates (bucket INTEGER PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE lapses (
    subject TEXT, predicate TEXT, object TEXT, count INTEGER, PRIMARY KEY (subject, predicate, object)
) WITHOUT ROWID;
CREATE TABLE aliases (alias TEXT PRIMARY KEY, key TEXT NOT NULL, pattern TEXT, quotation TEXT, url TEXT);

-- What later iterations replaced of each earlier one, as compressed JSON. See history.py.
CREATE TABLE checkpoints (iteration INTEGER, part TEXT, content BLOB NOT NULL, PRIMARY KEY (iteration, part));

-- The user's corrections; `undo` takes back one batch. `kind` is fact, pattern (its identity is the subject)
-- or alias (the alias is the subject). `accepted` is null where the earlier verdicts are withdrawn.
-- JSON lists: `aliases` has the [alias, key] pairs of a rejected fact's names at the time, and `rivals` the
-- beliefs that an accepted fact was allowed to stand beside.
CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY, batch INTEGER NOT NULL, after INTEGER NOT NULL, undone INTEGER NOT NULL DEFAULT 0,
    kind TEXT NOT NULL, predicate TEXT NOT NULL, subject TEXT NOT NULL, object TEXT NOT NULL,
    accepted INTEGER, aliases TEXT NOT NULL DEFAULT '[]', rivals TEXT NOT NULL DEFAULT '[]'
);
CREATE VIEW standing_verdicts AS
    SELECT * FROM verdicts WHERE accepted IS NOT NULL
    AND id IN (SELECT max(id) FROM verdicts WHERE NOT undone GROUP BY kind, predicate, subject, object);
-- The beliefs that were put off in the review queue.
CREATE TABLE skips (id INTEGER PRIMARY KEY AUTOINCREMENT, fact INTEGER NOT NULL);

-- How the present differs from the last iteration. `cause` is the fact whose verdict or loss led to it.
CREATE TABLE amendments (fact INTEGER PRIMARY KEY, believed INTEGER NOT NULL, reason TEXT NOT NULL, cause INTEGER);
-- Likewise the stated facts that the present lacks.
CREATE TABLE withheld (fact INTEGER PRIMARY KEY, reason TEXT NOT NULL, cause INTEGER);

-- The micro-reader that was trained after the last iteration, if there is one: NumPy arrays in a zip file.
CREATE TABLE micro_reader (arrays BLOB NOT NULL);
