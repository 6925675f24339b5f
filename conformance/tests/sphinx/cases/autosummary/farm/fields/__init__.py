"""Fields."""

from .. import listed as listed


def plough():
    pass
