"""The parts of an index folder, and its manifest."""

from dataclasses import dataclass, replace
from typing import Any

from ontology.errors import InputError
from reader.index.checksums import CHECKSUMS
from reader.index.folder import Folder
from reader.output.inputs import INDEX_FORMAT, MANIFEST, RECEIPTS

VERSION = 2
SKIPPED = "skipped.jsonl"
GROUP_ROWS = {"quotes": 4096, "context_texts": 4096, "pages": 32}
"""The tables of which parts are read, and the rows in each part."""


@dataclass(frozen=True)
class Layout:
    root: Folder

    @property
    def shards(self) -> Folder:
        return self.root / "shards"

    @property
    def tables(self) -> Folder:
        return self.root / "tables"

    @property
    def receipts(self) -> Folder:
        return self.root / RECEIPTS

    @property
    def batches(self) -> Folder:
        return self.root / "batches"

    @property
    def scratch(self) -> Folder:
        return replace(self.root / "scratch", lasting=False)

    def has_shard(self, key: str) -> bool:
        return (self.shards / key).has(CHECKSUMS)

    def read_manifest(self) -> dict[str, Any] | None:
        """None if the folder is not an index. If it is one and has lost its manifest, that is empty."""
        try:
            manifest = self.root.read_json(MANIFEST)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError):
            manifest = None
        if not isinstance(manifest, dict) or manifest.get("format") != INDEX_FORMAT:
            parts = ("shards", "tables", RECEIPTS, SKIPPED)
            return {} if all(map(self.root.has, parts)) else None
        if manifest.get("version") not in range(1, VERSION + 1):
            raise InputError(
                f"{self.root} is in index format {manifest.get('version')}, and this release reads formats "
                f"up to {VERSION}. Upgrade macroreader, or index the corpus into a new folder."
            )
        return manifest

    def write_manifest(self, **entries: Any) -> None:
        self.root.write_json(MANIFEST, {"format": INDEX_FORMAT, "version": VERSION, **entries})
