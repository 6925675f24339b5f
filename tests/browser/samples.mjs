// Small inputs for the browser tests.

export function schema(name, doc, version = 1, more = "") {
  return `ONNX_OPERATOR_SET_SCHEMA(${name}, ${version}, OpSchema()
    .SetDoc(R"DOC(${doc})DOC")
    .Input(0, "X", "What goes in.", "T")
    .Output(0, "Y", "What comes out.", "T")${more}
    .TypeConstraint("T", {"tensor(float)"}, "Floats."));
`;
}

export const SPHINX_PROJECT = {
  "docs/conf.py": 'extensions = ["sphinx.ext.autodoc"]\n',
  "docs/api.rst":
    "Reference\r\n=========\r\n\r\n.. module:: bakery\r\n\r\n.. autofunction:: bake\r\n\r\nSee :doc:`guide`.\r\n",
  "docs/guide.rst": "Guide\n=====\n\nStart with flour.\n",
  "src/bakery/__init__.py":
    '"""Bread."""\n\n\ndef bake():\n    """Heat the dough."""\n\n\ndef knead():\n    """Work the dough."""\n',
};
