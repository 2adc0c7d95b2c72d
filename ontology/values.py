"""Dates, numbers and quantities: from any usual spelling to the one that facts are kept under.

A date is ISO 8601 at the precision stated ("1879-03-14", "1879-03", "1879"; 44 BC is "-0043"). A number has
digits only ("3500000"), and a quantity is a number, a space and a unit ("45 min", "2000000000 $").
"""

import calendar
import re
from collections.abc import Callable
from decimal import Decimal

KeyOf = Callable[[str], str | None]

DATE, NUMBER, QUANTITY, TEXT = VALUE_TYPES = "date", "number", "quantity", "text"
KEY_FORMS = {
    DATE: r"^(?:-?0\d|-?1\d|-\d\d|20)\d\d$|^-?\d{4}(?:-\d\d){1,2}$",
    NUMBER: r"^-?(?:0|[1-9]\d*)(?:\.\d+)?$",
    QUANTITY: r"^-?\d+(?:\.\d+)? \S+$",
}
"""What the key of each type looks like. "1879" is both a date and a number."""
EXAMPLES = {DATE: "14 March 1879 or 1879-03-14", NUMBER: "1200 or 3.5 million", QUANTITY: "45 min or $2bn"}

_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:3] + ".")
} | {"sept": 9, "sept.": 9}
BEFORE_CHRIST, ANNO_DOMINI = ("bc", "bce", "b.c.", "b.c.e."), ("ad", "ce", "a.d.", "c.e.")
SCALES = {"thousand": 3, "million": 6, "mn": 6, "billion": 9, "bn": 9, "trillion": 12}
_SCALES_OF_MONEY = {"k": 3, "m": 6, "b": 9}  # without a currency, "5m" is a length
_SMALL_NUMBERS = "two three four five six seven eight nine ten eleven twelve"
NUMBER_WORDS = {word: number for number, word in enumerate(_SMALL_NUMBERS.split(), 2)}


def _by_spelling(table: str) -> dict[str, str]:
    """Each group of the table is a symbol and its other spellings."""
    groups = (group.split() for group in table.split(","))
    return {each.replace("_", " ").lower(): group[0] for group in groups for each in group}


CURRENCIES = _by_spelling(
    "$ US$ USD dollar dollars, € EUR euro euros, £ GBP, ¥ JPY yen, ₹ INR rupee rupees, CHF, A$ AUD, C$ CAD"
)
UNITS = CURRENCIES | _by_spelling(
    """% percent per_cent, nm, mm millimetres millimeters, cm centimetres centimeters, m metre metres meter
    meters, km kilometre kilometres kilometer kilometers, inch inches, ft foot feet, yd yards, mi mile miles,
    m² m2 sq_m square_metres square_meters, km² km2 sq_km square_kilometres square_kilometers,
    mi² sq_mi square_miles, ft² sq_ft square_feet, ha hectare hectares, acre acres,
    m³ m3 cubic_metres cubic_meters, km³ km3 cubic_kilometres cubic_kilometers,
    ml, l litre litres liter liters, cc, µg mcg micrograms, mg milligrams, g gram grams,
    kg kilogram kilograms,
    tonne tonnes, ton tons, oz ounces, lb lbs pound pounds, ms, sec second seconds, min mins minute minutes,
    h hr hrs hour hours, day days, week weeks, month months, year years, km/h kph, mph, kn knots,
    °C °_C, °F °_F, kW kilowatts, MW megawatts, hp horsepower, Hz, kHz, MHz, GHz, kB, MB, GB, TB"""
)
_CASED_UNITS = ("mW", "mHz", "kb", "Mb", "Gb", "Tb", "nM", "mM", "Mg")
"""These differ from one of the UNITS only in case, and mean something else."""

_ERA = "|".join(map(re.escape, (*BEFORE_CHRIST, *ANNO_DOMINI)))
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]+\.?)"
_YEAR = rf"(?:(?:ad|a\.d\.) ?)?(?P<year>\d{{1,4}})(?: ?(?P<era>{_ERA}))?"
_DATES = [
    re.compile(form)
    for form in (
        r"(?P<year>-?\d{4})(?:[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?))?)?",
        rf"{_DAY}[ -](?:of )?{_MONTH},?[ -]{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_MONTH},? (?=\d{{3}}|.*[a-z]){_YEAR}",
        _YEAR,
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        # With slashes, the order shows only where one part cannot be a month.
        r"(?P<day>1[3-9]|[23]\d)/(?P<month>\d\d?)/(?P<year>\d{4})",
        r"(?P<month>\d\d?)/(?P<day>1[3-9]|[23]\d)/(?P<year>\d{4})",
    )
]
_AMOUNT = re.compile(
    r"(?P<currency>[^\d\s.−-]+(?: \$)?)? ?(?P<sign>[-−])?"
    r"(?P<digits>(?:\d{1,3}(?:[, ]\d{3})+|\d{1,30})(?:\.\d{1,30})?)[ -]?(?P<rest>.*)"
)


def date_key(text: str) -> str | None:
    matches = (form.fullmatch(_plain(text)) for form in _DATES)
    if not (match := next(filter(None, matches), None)):
        return None
    parts = match.groupdict()
    year = 1 - int(parts["year"]) if parts.get("era") in BEFORE_CHRIST else int(parts["year"])
    key = f"{'-' * (year < 0)}{abs(year):04}"
    if not (name := parts.get("month")):
        return key
    month = int(name) if name.isdecimal() else MONTHS.get(name, 0)
    if not 1 <= month <= 12:
        return None
    if not (day := parts.get("day")):
        return f"{key}-{month:02}"
    is_real = 1 <= int(day) <= calendar.monthrange(2000 + year % 4, month)[1]  # leap years as Julian
    return f"{key}-{month:02}-{int(day):02}" if is_real else None


def amount_key(text: str) -> str | None:
    """Of a number or a quantity."""
    first, space, others = _plain(text).partition(" ")
    match = _AMOUNT.fullmatch(f"{NUMBER_WORDS.get(first, first)}{space}{others}")
    if not match:
        return None
    currency = (match["currency"] or "").replace(" ", "")
    scales = SCALES | _SCALES_OF_MONEY if currency else SCALES
    scale, _, unit = match["rest"].partition(" ")
    if scale not in scales:
        unit = match["rest"]
    if (currency and currency not in CURRENCIES) or (
        unit and unit not in (CURRENCIES if currency else UNITS)
    ):
        return None
    ungrouped = re.sub("[, ]", "", match["digits"])
    number = Decimal(f"{'-' * bool(match['sign'])}{ungrouped}e{scales.get(scale, 0)}")
    digits = f"{number:f}".rstrip("0").rstrip(".") if "." in f"{number:f}" else f"{number:f}"
    if not unit and not currency:
        return digits
    cased = (own for own in _CASED_UNITS if own.lower() == unit and text.rstrip().endswith(own))
    return f"{digits} {next(cased, UNITS[unit or currency])}"


def _amount_key_of(value_type: str) -> KeyOf:
    return lambda text: key if (key := amount_key(text)) and re.match(KEY_FORMS[value_type], key) else None


_KEYS = {
    DATE: date_key,
    NUMBER: _amount_key_of(NUMBER),
    QUANTITY: _amount_key_of(QUANTITY),
    TEXT: lambda t: " ".join(t.split()),
}


def value_key(value_type: str, text: str) -> str | None:
    """None if the text is no such value."""
    return _KEYS[value_type](text) or None


def _plain(text: str) -> str:
    return " ".join(text.lower().replace(" ,", ",").split())
