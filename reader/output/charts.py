"""Line charts as inline SVG: no scripts, no assets."""

import math
from collections.abc import Mapping, Sequence
from html import escape

COLOURS = ("#2563c9", "#d9730d", "#168a68", "#c2417b", "#7a55c7", "#8a7a12", "#1890b0", "#c93a32")

_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 14, 12, 40  # the margins
_LEGEND_ROW, _LETTER_WIDTH = 18, 6.6
_MOST_DOTS = 30  # on one line; more would run together
_MOST_STEPS = 6  # on one axis


def line_chart(
    series: Mapping[str, Sequence[tuple[float, float]]],
    *,
    x_label: str,
    y_label: str,
    y_min: float = 0,
    y_max: float | None = None,
    width: int = 520,
    height: int = 240,
) -> str:
    """One line for each named sequence of (x, y) points. All text is escaped."""
    points = [point for line in series.values() for point in line]
    x_ticks = _ticks(max((x for x, _ in points), default=0), all(x % 1 == 0 for x, _ in points))
    y_span = (y_max or max((y for _, y in points), default=0)) - y_min
    y_ticks = [y_min + y for y in _ticks(y_span, y_span > 1 and all(y % 1 == 0 for _, y in points))]
    right, floor = width - _RIGHT, height - _BOTTOM

    def across(x: float) -> float:
        return round(_LEFT + (right - _LEFT) * x / x_ticks[-1], 1)

    def up(y: float) -> float:
        return round(floor - (floor - _TOP) * (y - y_min) / (y_ticks[-1] - y_min), 1)

    parts = [_text(across(x), floor + 16, f"{x:,.10g}", "middle") for x in x_ticks]
    for y in y_ticks:
        parts.append(f'<path d="M{_LEFT} {up(y)}H{right}" stroke="currentColor" opacity=".14"/>')
        parts.append(_text(_LEFT - 7, up(y) + 4, f"{y:,.10g}", "end"))
    parts.append(_text((_LEFT + right) / 2, floor + 33, x_label, "middle"))
    legend_x, legend_y = float(_LEFT), height + 8
    for number, (name, line) in enumerate(series.items()):
        colour = COLOURS[number % len(COLOURS)]
        path = " ".join(f"{across(x)},{up(y)}" for x, y in line)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [
            f'<circle cx="{across(x)}" cy="{up(y)}" r="3" fill="{colour}">'
            f"<title>{escape(f'{name}: {round(y, 3):,} at {x_label} {round(x, 3):,}')}</title></circle>"
            for x, y in (line if len(line) <= _MOST_DOTS else ())
        ]
        if len(series) > 1:
            length = 28 + _LETTER_WIDTH * len(name)
            if legend_x + length > width:
                legend_x, legend_y = _LEFT, legend_y + _LEGEND_ROW
            parts.append(f'<circle cx="{legend_x + 4:.0f}" cy="{legend_y - 4}" r="4" fill="{colour}"/>')
            parts.append(_text(legend_x + 13, legend_y, name, "start"))
            legend_x += length
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" font-size="12" '
        f'aria-label="{escape(y_label)} by {escape(x_label)}" '
        f'viewBox="0 0 {width} {legend_y + 6 if len(series) > 1 else height}">{"".join(parts)}</svg>'
    )


def _text(x: float, y: float, text: str, anchor: str) -> str:
    position = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {position} fill="currentColor" opacity=".75">{escape(text)}</text>'


def _ticks(largest: float, whole: bool) -> list[float]:
    """Round numbers from 0 that reach `largest` in a few steps."""
    largest = largest or 1
    unit = 10 ** math.floor(math.log10(largest / _MOST_STEPS))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * _MOST_STEPS >= largest)
    step = max(step, 1) if whole else step
    return [round(step * number, 10) for number in range(math.ceil(largest / step - 1e-9) + 1)]
