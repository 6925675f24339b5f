import inspect

extensions = ["sphinx.ext.autodoc"]


def skip(app, what, name, obj, skipped, options):
    return not inspect.isfunction(obj) if name == "__init__" else None


def setup(app):
    app.connect("autodoc-skip-member", skip)
