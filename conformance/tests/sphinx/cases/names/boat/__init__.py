class Hull:
    def paint(self):
        """Paints."""


class Mast:
    """Has sections and a directive.

    Attributes:
        height (int): In metres.

    .. method:: raise_sail()
    """


def anchor():
    """Anchors."""
