"""Charts made of block characters."""

from collections.abc import Sequence

from rich.text import Text

_CHART_ROWS = 8


def sparkline(curve: Sequence[float], width: int) -> str:
    """Equal stretches, counted from the start. A last hour that is left over joins the one before."""
    size = max(1, round(len(curve) / width))
    sums = [sum(curve[start : start + size]) for start in range(0, len(curve), size)]
    sums = [*sums[: width - 1], sum(sums[width - 1 :])] if len(sums) > width else sums
    top = max(sums, default=0) or 1
    return "".join("▁▂▃▄▅▆▇█"[value and max(1, round(7 * value / top))] for value in map(int, sums))


def column_chart(counts: Sequence[int], first: str, last: str, width: int) -> Text:
    """Columns from the time `first` to `last`. Neighbours are added up where the screen is too narrow."""
    size = -(-len(counts) // max(width - 8, 8))
    columns = [sum(counts[start : start + size]) for start in range(0, len(counts), size)]
    top, repeat = max(*columns, 1), 2 if 2 * len(columns) <= width - 8 else 1
    eighths = [count and max(1, round(8 * _CHART_ROWS * count / top)) for count in columns]
    chart = Text(no_wrap=True)
    for row in reversed(range(_CHART_ROWS)):
        chart.append(f"{top if row == _CHART_ROWS - 1 else '':>6}│", "dim")
        chart.append("".join(" ▁▂▃▄▅▆▇█"[min(max(n - 8 * row, 0), 8)] * repeat for n in eighths) + "\n", "yellow")
    length = len(columns) * repeat
    chart.append(f"{0:>6}└{'─' * length}\n{'':7}{first} {last:>{max(length - len(first) - 1, 0)}}", "dim")
    return chart


def bar(share: float, width: int) -> str:
    eighths = share and max(1, round(8 * width * share))
    return ("█" * (int(eighths) // 8) + " ▏▎▍▌▋▊▉"[int(eighths) % 8]).rstrip()
