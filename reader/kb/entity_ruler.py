"""The categories' members as the patterns of spaCy's EntityRuler."""

import re
from collections import defaultdict

from reader.kb.database import Row
from reader.kb.entities import Entities, has_ids
from reader.kb.view import View
from reader.text.names import plural_of

_LONE_CAPITAL = re.compile(r"(?<![A-Za-z])[A-Z]$")


def entity_ruler(view: View, rows: list[Row], iteration: int | None) -> list[Row]:
    """A ruler gives a phrase one label: here the surest of the name's most specific categories."""
    categories: dict[str, dict[str, float]] = defaultdict(dict)
    for row in rows:
        if not row["object"]:
            categories[row["keys"].subject][row["predicate"]] = row["confidence"]
    entities = Entities(view, iteration) if has_ids(view) else None
    own: dict[str, Row] = {}
    derived: dict[str, Row] = {}
    for key, held in sorted(categories.items()):
        label = max((name for sense in view.predicates.senses(held) for name in sense), key=held.__getitem__)
        entry = {
            "label": label.upper(),
            "id": (entities and entities.of(key, label)[0].id) or view.spell(key, iteration),
        }
        forms = {
            key,
            view.spell(key, iteration),
            *(alias["spelling"] for alias in view.aliases_of(key, iteration)),
        }
        own |= dict.fromkeys(forms, entry)
        if key.islower():  # a common noun also occurs in the plural, and first in a sentence
            forms.add(plural_of(key))
            derived |= dict.fromkeys(forms | {form[0].upper() + form[1:] for form in forms}, entry)
    patterns = derived | own
    patterns = {form.replace("'", "’"): entry for form, entry in patterns.items()} | patterns
    # spaCy leaves a sentence's full stop on a capital, as if "hepatitis B." were an abbreviation.
    patterns = {
        f"{form}.": entry for form, entry in patterns.items() if _LONE_CAPITAL.search(form)
    } | patterns
    return [entry | {"pattern": form} for form, entry in sorted(patterns.items())]
