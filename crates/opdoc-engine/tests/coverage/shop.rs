//! A small project with something of all that makes one answer depend on another.

pub const PROJECT: [(&str, &str); 15] = [
    (
        "docs/conf.py",
        "extensions = ['sphinx.ext.autosummary', 'sphinx.ext.napoleon']\ntemplates_path = ['_templates']\n",
    ),
    (
        "docs/_templates/autosummary/class.rst",
        ".. currentmodule:: {{ module }}\n.. autoclass:: {{ objname }}\n   :members:\n",
    ),
    (
        "docs/index.rst",
        "Shop\n====\n\n.. module:: shop\n\n.. autofunction:: price\n\n.. autoclass:: Cart\n   :members:\n\n.. include:: more.inc\n",
    ),
    ("docs/more.inc", ".. autofunction:: shop.tax.rate\n\n.. function:: shop.tax.gone()\n"),
    (
        "docs/stock.rst",
        "Stock\n=====\n\nSee :class:`shop.Cart`.\n\n.. autosummary::\n   :toctree: made\n\n   shop.stock.Shelf\n   shop.stock.count\n",
    ),
    ("docs/tax.md", "# Tax\n\n```{eval-rst}\n.. automodule:: shop.tax\n   :members:\n```\n"),
    ("shop/__init__.py", "from .cart import Cart, price\nfrom .stock import *\n"),
    (
        "shop/cart.py",
        "'''Carts.'''\nfrom ._tools import noted, same\n\nclass Cart:\n    '''A cart.'''\n    def __init__(self):\n        self.size = 0\n    def add(self):\n        '''Adds.'''\n        return 1\n    @noted\n    def drop(self):\n        '''Drops.'''\n\n@same\ndef price():\n    '''The price.'''\n    return 2\n\ndef spare():\n    return 3\n",
    ),
    (
        "shop/stock.py",
        "from .cart import Cart\n\nclass Shelf(Cart):\n    '''A shelf.'''\n    def fill(self):\n        '''Fills.'''\n\ndef count():\n    pass\n",
    ),
    (
        "shop/tax.py",
        "'''Taxes.\n\n.. autofunction:: shop.tax.lost\n'''\n\ndef rate():\n    '''The rate.'''\n    return 4\n\ndef spent():\n    '''Spent.\n\n    .. autofunction:: shop.tax.rat\n    '''\n\ndef owed():\n    return 5\n",
    ),
    (
        "shop/_tools.py",
        "def same(function):\n    '''Keeps it.'''\n    return function\n\ndef noted(function):\n    if function.__doc__ != 'Drops.':\n        function.__doc__ = None\n    return function\n",
    ),
    // Only a page can import these two.
    (
        "shop/_patch.py",
        "from .cart import Cart\n\ndef extra(self):\n    '''Extra.'''\n\nCart.extra = extra\n",
    ),
    ("shop/_broken.py", "def fine():\n    '''Fine.'''\n\ndef (\n"),
    ("till/__init__.py", "def ring():\n    '''Rings.'''\n"),
    ("opdoc.toml", "[coverage]\n"),
];
