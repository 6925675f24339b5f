import collections
import dataclasses
import enum
import typing

#: A type of its own.
Amount = typing.NewType("Amount", int)
Point = collections.namedtuple("Point", "x y")


class Row(typing.NamedTuple):
    name: str
    amount: int = 0


@dataclasses.dataclass
class Order:
    #: Described.
    item: str
    amount: int = dataclasses.field(default=1)


OldOrder = Order


class Colour(enum.Enum):
    RED = enum.auto()
    BLUE = 2

    def mix(self):
        pass


class Shelf(dict):
    def get(self, key):
        pass


class Bin:
    """Has special members."""

    def __len__(self):
        """Counted."""

    def __iter__(self):
        """Not asked for."""

    def __call__(self):
        pass

    def _sort(self):
        """Private."""

    def label(self):
        """Excluded."""


class Slotted:
    """Has slots."""

    __slots__ = {"told": "Described.", "untold": None}


class SubSlotted(Slotted):
    pass


def silent():
    pass


class Registry(type):
    def __new__(cls, name, bases, namespace):
        return super().__new__(cls, name, bases, {"key": name, **namespace})


class Plugin(metaclass=Registry):
    def __init_subclass__(cls):
        cls.is_plugin = True


class Printer(Plugin):
    pass
