import contextlib
import functools
import sys
from typing import TYPE_CHECKING, overload

if TYPE_CHECKING:

    def for_checkers():
        """Does not exist."""


if sys.version_info >= (3, 8):

    def modern():
        """Exists."""

else:

    def ancient():
        """Does not exist."""


#: Above.
ABOVE = 1
BESIDE = 2  #: Beside.
AFTER = 3
"""After."""
PLAIN = 4
DECLARED: int  #: Never assigned.


def keeps(function):
    """Copies the docstring."""

    @functools.wraps(function)
    def wrapper():
        return function()

    return wrapper


def loses(function):
    def wrapper():
        return function()

    return wrapper


@keeps
def kept():
    """Kept."""


@loses
def lost():
    """Lost."""


@contextlib.contextmanager
def opened():
    """A context manager."""
    yield


@functools.lru_cache(maxsize=1)
def cached():
    """Cached."""


@overload
def count(item: int) -> int: ...
@overload
def count(item: str) -> str: ...
def count(item):
    """Overloaded."""


tally = count
once = functools.partial(count, 1)


def blank():
    """ """


def _hidden():
    """Private."""


def _shown():
    """Public after all.

    :meta public:
    """


def secret():
    """Private after all.

    :meta private:
    """


class SoldOutError(LookupError):
    pass


class Bare:
    def told(self):
        """Goes with its class."""


class Crate:
    """A class."""

    #: Described.
    size = 1
    weight = 2

    def __init__(self):
        self.told = 1  #: Described.
        self.untold = 2

    def fill(self):
        """A method."""

    refill = fill

    @property
    def full(self):
        """A property."""

    @full.setter
    def full(self, value):
        pass

    @functools.cached_property
    def price(self):
        """A cached property."""

    @classmethod
    def empty(cls):
        """A class method."""

    @staticmethod
    def stack():
        """A static method."""

    class Lid:
        """Nested."""

        def lift(self):
            """Reached."""


class Box(Crate):
    size = 3

    def fill(self):
        pass

    def own(self):
        pass
