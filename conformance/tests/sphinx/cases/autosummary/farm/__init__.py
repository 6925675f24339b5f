ACRES = 40


def listed():
    """Only in a table."""


class Barn:
    def sweep(self):
        """Not on the default page."""


class FenceError(Exception):
    pass


class Tractor(Barn):
    wheels = 4

    @property
    def fuel(self):
        pass

    def old_crank(self):
        pass
