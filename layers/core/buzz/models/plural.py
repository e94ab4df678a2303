"""Counts in messages for the operator, which are in English only."""


def n_of(count: int, noun: str) -> str:
    """
    >>> n_of(1, "row"), n_of(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,} {noun}{'s' * (count != 1)}"
