import functools
import types


class Lazy:
    """Its instances hide this docstring."""

    def __init__(self, getter):
        self.getter = getter
        self.__doc__ = getter.__doc__

    def __get__(self, instance, owner):
        return self if instance is None else self.getter(instance)


class Either:
    def __init__(self, function):
        self.function = function

    def __get__(self, instance, owner):
        return self.function.__get__(owner if instance is None else instance, owner)


def retired(function):
    made = {}
    exec("def wrapper(*arguments): pass", made)
    wrapper = functools.update_wrapper(made["wrapper"], function)
    wrapper.__doc__ = "Retired."
    return wrapper


class Wheel:
    """Turns."""

    @property
    def speed(self):
        """Turns in a minute."""


class Mill(Wheel):
    """Grinds."""

    @Lazy
    def speed(self):
        return 3

    @Either
    def describe(self):
        """Works on the class too."""

    @retired
    def crush(self):
        pass


def grind():
    """Grinds."""


grind_again = types.FunctionType(grind.__code__, globals(), "grind_again", None, grind.__closure__)
