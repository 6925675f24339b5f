"""Write what Sphinx registers in the Python domain: `record.py DOCS OUT.json`."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

# Nothing is fetched and no example is run. Neither changes what is registered.
OFFLINE = """
intersphinx_mapping = {}
extensions = [name for name in extensions if not any(
    word in name for word in ("sphinx_gallery", "nbsphinx", "IPython", "plot_directive", "texext")
)]
"""


def main() -> None:
    docs, out = (Path(argument).resolve() for argument in sys.argv[1:])
    with (docs / "conf.py").open("a") as conf:
        conf.write(OFFLINE)
    os.chdir(docs)
    with tempfile.TemporaryDirectory() as build, patch_docutils(docs), docutils_namespace():
        app = Sphinx(docs, docs, build, f"{build}/doctrees", "dummy", status=None)
        app.builder.read()
        objects = app.env.domains.python_domain.objects
    documented = [
        {"name": name, "kind": entry.objtype, "doc": entry.docname}
        for name, entry in sorted(objects.items())
        if not entry.aliased
    ]
    out.write_text(json.dumps({"documented": documented}, indent=1))


if __name__ == "__main__":
    main()
