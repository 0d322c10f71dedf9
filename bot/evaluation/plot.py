"""The precision–recall curve, as lines of text and as an SVG picture."""

from collections.abc import Sequence

from bot.evaluation.metrics import Point

_COLUMNS, _ROWS = 50, 10
_LEFT, _TOP, _WIDTH, _HEIGHT = 70, 40, 520, 320
_INK = "#1f5fa8"


def text_plot(points: Sequence[Point], current: Point | None) -> list[str]:
    floor = _floor(points)
    grid = [[" "] * (_COLUMNS + 1) for _ in range(_ROWS + 1)]

    def mark(point: Point, sign: str) -> None:
        row = round((100 - point.precision) / (100 - floor) * _ROWS)
        grid[row][round(point.recall / 100 * _COLUMNS)] = sign

    for point in points:
        mark(point, "*")
    if current:
        mark(current, "@")
    lines = [
        f"{100 - (100 - floor) * row // _ROWS:>4} |{''.join(cells)}".rstrip()
        for row, cells in enumerate(grid)
    ]
    ticks = "".join(f"{recall:<{_COLUMNS // 5}}" for recall in range(0, 101, 20))
    return [*lines, f"     +{'-' * (_COLUMNS + 1)}", f"      {ticks.rstrip()}"]


def svg_plot(points: Sequence[Point], current: Point | None) -> str:
    floor = _floor(points)
    right, bottom = _LEFT + _WIDTH, _TOP + _HEIGHT

    def x(recall: float) -> str:
        return f"{_LEFT + recall / 100 * _WIDTH:.1f}"

    def y(precision: float) -> str:
        return f"{_TOP + (100 - precision) / (100 - floor) * _HEIGHT:.1f}"

    parts = ["<title>Precision against recall</title>"]
    parts.append('<rect width="100%" height="100%" fill="white"/>')
    for step in range(6):
        recall, precision = 20 * step, floor + (100 - floor) * step // 5
        parts += [
            f'<path d="M{x(recall)} {_TOP}V{bottom}M{_LEFT} {y(precision)}H{right}" '
            'stroke="#ddd"/>',
            f'<text x="{x(recall)}" y="{bottom + 20}">{recall}</text>',
            f'<text x="{_LEFT - 20}" y="{y(precision)}" dy="4">{precision}</text>',
        ]
    line = " ".join(f"{x(point.recall)},{y(point.precision)}" for point in points)
    parts += [
        f'<polyline points="{line}" fill="none" stroke="{_INK}" stroke-width="2"/>',
        f'<text x="{x(50)}" y="{bottom + 44}">Recall, %</text>',
        f'<text transform="translate(20 {_TOP + _HEIGHT // 2}) rotate(-90)">Precision, %</text>',
    ]
    if current:
        parts += [
            f'<circle cx="{x(current.recall)}" cy="{y(current.precision)}" r="5" fill="{_INK}"/>',
            f'<text x="{x(50)}" y="24">At the threshold in use (●): precision '
            f"{current.precision:.1f}%, recall {current.recall:.1f}%</text>",
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {right + 30} {bottom + 60}" '
        'font-family="sans-serif" font-size="13" text-anchor="middle">\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def _floor(points: Sequence[Point]) -> int:
    """The round precision at which the axis starts."""
    return min(int(min((point.precision for point in points), default=0)) // 10 * 10, 90)
