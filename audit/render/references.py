"""Number a page's sections, tables and figures, and fill in the links to them.

Templates leave empty tags for these, which no name from the data can be taken for.
"""

import re
from collections import Counter

_NUMBER = re.compile(r'<span data-number="(\w+)" data-ids="([\w -]*)"></span>')
_LINK = re.compile(r'<a data-to="([\w -]*)"></a>')


def with_references(page: str) -> str:
    counts: Counter[str] = Counter()
    links: dict[str, str] = {}

    def numbered(found: re.Match[str]) -> str:
        kind, ids = found[1], found[2].split()
        counts[kind] += 1
        for id in ids:
            links.setdefault(
                id, f'<a class="evidence" href="#{ids[0]}">{kind}\xa0{counts[kind]}</a>'
            )
        text = str(counts[kind]) if kind == "Section" else f"{kind} {counts[kind]}."
        return f'<span class="number">{text}</span>'

    def linked(found: re.Match[str]) -> str:
        return next((links[id] for id in found[1].split() if id in links), "")

    return _LINK.sub(linked, _NUMBER.sub(numbered, page))
