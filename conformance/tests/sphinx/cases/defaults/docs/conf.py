extensions = ["sphinx.ext.autodoc"]
autodoc_default_options = {"members": True, "exclude-members": "drain"}
autodoc_default_options["special-members"] = "__enter__"


def skip(app, what, name, obj, skipped, options):
    if name.endswith("_legacy"):
        return True
    return False if name == "__init__" else None


def setup(app):
    app.connect("autodoc-skip-member", skip)
