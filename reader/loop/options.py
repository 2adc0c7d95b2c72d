"""The options that a run remembers, so that to continue it takes none of them."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ontology.errors import InputError
from ontology.facts import Source
from ontology.load import load_ontology
from ontology.model import Ontology
from reader.kb.view import View
from reader.loop.presets import SOURCES, choose_sources
from reader.output.inputs import RUN_FILE

_LOADING_OPTIONS = ("root", "seeds", "exclusive")


@dataclass(frozen=True)
class Options:
    """Those of the run's last iteration. The defaults are a new run's."""

    preset: str = "default"
    sources: list[str] | None = None
    """The built-in ones that were chosen. None stands for all that the preset has."""
    extra_sources: list[str] = field(default_factory=list)
    auto_seed: bool = False
    root: str | None = None
    seeds: str | None = None
    exclusive: bool = False
    ontology: str | None = None

    @classmethod
    def of(cls, folder: str | Path) -> Self:
        if not (Path(folder) / RUN_FILE).is_file():
            return cls()
        with closing(View.create(folder)) as view:
            return cls(**view.get_meta("options") or {})

    def load(self, path: str | Path | None, **given: Any) -> Ontology:
        """`given` has keywords of `load_ontology`: None for what it was before, and "" for nothing."""
        if not (path := path or self.ontology):
            raise InputError("Name an ontology. Only a run that has one already can go on without.")
        kept = {
            name: own for name in _LOADING_OPTIONS if given.get(name) is None and (own := getattr(self, name))
        }
        chosen = {name: value for name, value in given.items() if value} | kept
        try:
            loaded = load_ontology(path, **chosen)
        except InputError as error:
            hints = [
                f"The run remembers --{name} {kept[name]}; to go on without, give --{name} ''."
                for name in ("root", "seeds")
                if name in kept
            ]
            raise InputError(" ".join([str(error), *hints])) from error
        loaded.options.update({name: value for name, value in given.items() if value == ""})
        return loaded


def chosen_options(
    out: str | Path,
    ontology: Ontology,
    preset: str | None,
    sources: Sequence[str] | None,
    extra_sources: Sequence[Source] = (),
    auto_seed: bool | None = None,
) -> Options:
    """Those given, and in place of None the run's own."""
    before = Options.of(out)
    preset = preset or before.preset
    chosen = choose_sources(preset, before.sources if sources is None else sources, extra_sources)
    if preset != before.preset and (Path(out) / RUN_FILE).exists():
        with closing(View.open(out)) as store:
            if store.last_iteration:
                raise InputError(
                    f"The run in {out} was made with --preset {before.preset}. "
                    "Leave the preset as it is to continue it, or choose another --out."
                )
    return Options(
        preset,
        None if chosen == list(SOURCES[preset]) else chosen,
        [source.name for source in extra_sources],
        before.auto_seed if auto_seed is None else auto_seed,
        **ontology.options,
        ontology=next(iter(ontology.files), None),
    )
