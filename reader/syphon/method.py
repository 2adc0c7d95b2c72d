"""The choices that OntoSyphon leaves open."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from ontology.errors import InputError
from reader.syphon.metrics import METRICS
from reader.syphon.patterns import PATTERN_SETS
from reader.syphon.picking import PICKERS

SUPPORT = "Support"


@dataclass(frozen=True)
class Method:
    """How instances are found, assigned to classes and ranked. docs/syphon.md explains each choice."""

    patterns: str = "reliable"
    sub_labels: bool = True
    pick_metric: str = SUPPORT
    picker: str = "PickMax"
    struct_adjust: bool = True
    narrow: bool = True
    rank_metric: str = SUPPORT

    def __post_init__(self) -> None:
        metrics = [SUPPORT, *METRICS]
        choices = {
            "patterns": [*PATTERN_SETS],
            "picker": [*PICKERS],
            "pick_metric": metrics,
            "rank_metric": metrics,
        }
        for setting, known in choices.items():
            object.__setattr__(self, setting, _choose(setting, getattr(self, setting), known))

    @classmethod
    def preset(cls, name: str, **changes: Any) -> "Method":
        """The "default" method or the "paper"'s best, with those changes that are not None."""
        presets = {
            "default": cls(),
            "paper": cls(
                patterns="paper",
                sub_labels=False,
                pick_metric="Urns-CNorm",
                narrow=False,
                rank_metric="Str-INorm-Thresh",
            ),
        }
        given = {setting: value for setting, value in changes.items() if value is not None}
        return replace(presets[_choose("preset", name, presets)], **given)

    def for_search(self) -> "Method":
        """Support needs sentences and lists, so with a service's counts the paper's best ranks instead."""
        method = (
            replace(self, rank_metric=self.preset("paper").rank_metric)
            if self.rank_metric == SUPPORT
            else self
        )
        if not (only_counts(method.rank_metric) or only_counts(method.pick_metric)):
            raise InputError(
                f"{method.rank_metric} cannot use a search service's counts. Rank with a Str or PMI metric."
            )
        return method


def only_counts(metric: str) -> bool:
    """Whether it can take its counts from any corpus."""
    return metric != SUPPORT and "Urns" not in metric


def _choose(setting: str, typed: str, known: Collection[str]) -> str:
    for name in known:
        if name.casefold().replace("-", "") == typed.casefold().replace("-", "").replace("_", ""):
            return name
    raise InputError(
        f"'{typed}' is no choice of {setting.replace('_', ' ')}. Give one of: {', '.join(known)}."
    )
