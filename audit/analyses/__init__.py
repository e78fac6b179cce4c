"""One folder an analysis, with a template of its name. See docs/architecture.md.

Each stage finds its own module in the folder, if there is one:

rows      `Rows`: the fields that it adds to the record
measure   `measure(study)` gives its `Rows`
findings  `findings(audit, gaps)`, and `gaps(finder)` or `checks(audit, limits)` if it has any
publish   `published(shown)` gives the `Rows` that small groups allow; without it, none
report    `SECTION`: its part of the report, and its figures
tables    `TABLES`: sheets of the workbook, beyond one for each list in `Rows`
"""
