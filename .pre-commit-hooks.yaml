# Each hook reads the whole tree, because a schema's text may come from any file in it.
- id: opdoc-lint
  name: opdoc lint
  description: Find defects in operator docs.
  entry: hooks/opdoc lint
  args: [.]
  language: script
  pass_filenames: false
  files: '\.(c|cc|cpp|cxx|cu|h|hh|hpp|inc|pbtxt|py|toml)$'
- id: opdoc-render-check
  name: opdoc render --check
  description: Check that the generated operator docs are up to date.
  entry: hooks/opdoc render --check
  args: [.]
  language: script
  pass_filenames: false
  files: '\.(c|cc|cpp|cxx|cu|h|hh|hpp|inc|pbtxt|py|toml|md)$'
- id: opdoc-coverage
  name: opdoc coverage
  description: Compare Sphinx pages with Python code or, given --schemas, docs with operators.
  entry: hooks/opdoc coverage
  language: script
  pass_filenames: false
  files: '\.(c|cc|cpp|cxx|cu|h|hh|hpp|inc|pbtxt|py|pyi|toml|md|rst)$'
