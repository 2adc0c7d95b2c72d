"""The parts of an index folder, and its manifest."""

from dataclasses import dataclass
from typing import Any

from ontology.errors import InputError
from reader.index.folder import Folder

FORMAT = "macroreader index"
VERSION = 1
MANIFEST = "manifest.json"
SKIPPED = "skipped.jsonl"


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
        return self.root / "receipts"

    @property
    def batches(self) -> Folder:
        return self.root / "batches"

    @property
    def scratch(self) -> Folder:
        return self.root / "scratch"

    def has_shard(self, key: str) -> bool:
        return (self.shards / key).has("documents.parquet")

    def read_manifest(self) -> dict[str, Any] | None:
        """None if the folder is not an index."""
        try:
            manifest = self.root.read_json(MANIFEST)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError):
            return None
        if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
            return None
        if manifest.get("version") != VERSION:
            raise InputError(
                f"{self.root} is in index format {manifest.get('version')}, and this release reads format "
                f"{VERSION}. Upgrade macroreader, or index the corpus into a new folder."
            )
        return manifest

    def write_manifest(self, **entries: Any) -> None:
        self.root.write_json(MANIFEST, {"format": FORMAT, "version": VERSION, **entries})
