"""Cutting a list into pages, which are numbered from 0."""

from math import ceil


def page_count(rows: int, page_size: int) -> int:
    """An empty list has one page too."""
    return max(1, ceil(rows / page_size))


def nearest_page(number: int, pages: int) -> int:
    """An old button may ask for a page that no longer exists."""
    return max(0, min(number, pages - 1))
