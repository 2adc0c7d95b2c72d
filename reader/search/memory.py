"""What a client remembers between commands: a service's answers, and how long each host asked it to wait."""

import json
import sqlite3
import time
from hashlib import sha256
from pathlib import Path
from typing import Any

from ontology.errors import InputError

KEPT_DAYS = 30


class Memory:
    """Every change is on the disk at once, so an interrupted command asks nothing twice."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self.connection = sqlite3.connect(path, timeout=60, isolation_level=None)
            self.connection.executescript("""
                CREATE TABLE IF NOT EXISTS answers (request TEXT PRIMARY KEY, answer TEXT, time REAL);
                CREATE TABLE IF NOT EXISTS pauses (host TEXT PRIMARY KEY, until REAL);
            """)
            self.connection.execute("DELETE FROM answers WHERE time < ?", [time.time() - KEPT_DAYS * 86_400])
        except sqlite3.DatabaseError as error:
            raise InputError(f"Cannot use {path}: {error}. Make it writable, or remove it.") from error

    def close(self) -> None:
        self.connection.close()

    def answer(self, request: str) -> Any:
        row = self.connection.execute(
            "SELECT answer FROM answers WHERE request = ?", [_key(request)]
        ).fetchone()
        return row and json.loads(row[0])

    def keep_answer(self, request: str, answer: Any) -> None:
        self.connection.execute(
            "REPLACE INTO answers VALUES (?, ?, ?)", [_key(request), json.dumps(answer), time.time()]
        )

    def paused_until(self, host: str) -> float:
        row = self.connection.execute("SELECT until FROM pauses WHERE host = ?", [host]).fetchone()
        return row[0] if row else 0

    def pause(self, host: str, until: float) -> None:
        self.connection.execute("REPLACE INTO pauses VALUES (?, ?)", [host, until])


def _key(request: str) -> str:
    return sha256(request.encode()).hexdigest()  # a service's address may hold a token
