"""Readings of a gauge."""

from functools import cache


def smooth(readings: list[float]) -> float:
    """The mean of the readings."""
    return sum(readings) / len(readings)


@cache
def clamp(reading: float, limit: float) -> float:
    """The reading, or the limit if that is lower."""
    return min(reading, limit)
