"""Tell a non-answer from a group, by how it is worded.

A non-answer is a core, such as "not available" or "declined to say", with nothing around it but
words for what was asked and of whom: "Race Not Available", "Patient declined to answer". Any other
word may be the name of a group, as in "Asian, unspecified". Some cores name real groups
too, and hiding a group is the worse error, so among groups those in doubt are kept.
"""

import re
from functools import lru_cache

from ...words import folded
from ..cells import MAYBE_BLANKS

_SUBJECTS = (
    "race|racial|ethnicity|ethnic|sex|gender|identity|age|origin|religion|language|nationality|"
    "orientation|sexual|marital|group|category|status|background|outcome|decision|"
    "information|info|data|details?|value|answer|response|question|"
    "patient|pt|applicant|candidate|employee|client|customer|member|respondent|person|"
    "participant|borrower|user|i|my|the|this|that|their|is|was|has|and|currently"
)
_TELL = (
    "(answer|say|state|disclose|respond|reply|specify|report|provide|declare|share|give|tell|"
    "indicate|(self ?)?(identify|disclose|report))"
)
_TOLD = (
    "(known|available|declared|disclosed|stated|specified|reported|provided|recorded|given|"
    "answered|collected|captured|obtained|obtainable|asked|entered|documented|indicated|supplied|"
    "(self ?)?(identified|disclosed|reported))"
)
_REFUSED = "(declin|refus)(e|ed|es|al)"
_WILL_NOT = (
    "((do|did|does|would|will)( not|n'?t)|not|unwilling|"
    "(choo?ses?|elect(s|ed)?|prefer(s|red)?|(would |i'd )?(rather|prefer)) not)"
    "( (wish|want|care|like))?"
)
_NOT_KNOWN = "unknown|not known|missing"
_ANY_CORE = "|".join(
    (
        _NOT_KNOWN,
        r"unk|(left )?blank|left empty|withheld|opt(ed)? out|\?+",
        "(do not|don'?t|does not|doesn'?t) know",
        "(unknown|not known) (if|whether) .*",
        f"(not (yet )?|un){_TOLD}|not on file",
        f"no (answer|response|reply|([a-z]+ )?(information|info|data))( {_TOLD})?",
        f"no (race|ethnicity|sex|gender|age) {_TOLD}",  # but "No disability declared" is a group
        "asked but (unknown|no answer|not answered)",
        f"{_REFUSED}|({_REFUSED}|{_WILL_NOT})( to)? {_TELL}|prefers? to not {_TELL}",
        f"(unable to|cannot|could not) ({_TELL}|obtain|collect|determine|ascertain)",
    )
)
# Alone, each of these may be a group. Beside a non-answer, it is one too.
_DOUBTFUL = re.compile(
    f"na|n[.]a|none( {_TOLD})?|null|invalid|not applicable|does not apply|not sure|unsure|"
    "undetermined|not determined|indeterminate|unassigned|unclassified|no record|u|nk|tbd"
)
_HINT = re.compile(rf"\b(unknown|not known|{_REFUSED}|prefers? ?not\w*|not (available|provided))\b")
_ONLY_SUBJECTS = re.compile(rf"(({_SUBJECTS})\b ?)*")
_LEADING_CODE = re.compile(r"^(-?\d+|[a-z])( ?[:=–] ?| - |[.)] )")  # "9 - Refused"
_ALTERNATIVES = re.compile(r" ?[/;|] ?| or ")
_PUNCTUATION = re.compile(r" ?[,:=–—] ?| - ")
_CAMEL_HUMP = re.compile(r"((?<=[a-z])(?<!\b[Uu]n)|(?<=\bI))(?=[A-Z][a-z])")

# A migrant, a student with no major, "None/Unknown" for a religion, a passport's "X".
_REAL_ANYWHERE = re.compile(
    r"\b((un|not (yet )?)documented|un(declared|identified)|none|indeterminate|unclassified|"
    r"unassigned|(do|does)( not|n['’]?t) identify|x\W+unspecified)\b"
)
# Asylum is refused and a vaccine not given. Of a person's race, these can only mean no answer.
_REAL_OF_THINGS = re.compile(
    rf"\b({_REFUSED}\b(?!( to)? {_TELL})|withheld|opt(ed)? out|unreported|no response|"
    "(not (yet )?|un)(available|declared|provided|given|collected|captured|obtained|entered|"
    "indicated|supplied|identified)|"
    "(do|did|does)( not|n'?t) (respond|provide|give|share|report|declare)|"
    r"(?<=\w )missing|missing(?= \w))\b"
)
_IDENTITY = re.compile(
    r"\b(race|racial|ethnic\w*|hispanic|sex|sexual\w*|gender|age|religion|nationality|marital|"
    r"caste)\b"
)
# On their own, these are non-answers in any column that is not about how something went.
_PLAINEST = re.compile("declined|refused|no response|unreported|not (provided|given)")
_OF_A_PROCESS = re.compile(
    r"\b(status|result|decision|outcome|stage|offer|consent|support|asylum|vaccin\w*|treatment)\b"
)
_OF_AN_ANSWER = re.compile(r"\b(information|info|data|answer|question)\b")
# These are about who someone is only on their own: "disability support" can be declined.
_IDENTITY_ALONE = re.compile(
    f"(({_SUBJECTS}) )*(group|language|origin|orientation|disability|veteran|income|education)"
    "( (status|group|category))?"
)


def is_non_answer(label: str, column: str) -> bool:
    """The wide test, for words among numbers, which cannot be groups."""
    return _consists_of(_ANY_CORE, label, column)


def names_no_group(label: str, column: str) -> bool:
    """Whether it is a non-answer that cannot well be a real group of this column."""
    if not is_non_answer(label, column) or _REAL_ANYWHERE.search(_spaced(label)):
        return False
    text, asked = _plain(label), " ".join(re.findall(r"[^\W\d_]+", _spaced(column)))
    if _IDENTITY.search(f"{asked} {text}") or _IDENTITY_ALONE.fullmatch(asked):
        return True
    if _PLAINEST.fullmatch(text) and not _OF_A_PROCESS.search(asked):
        return True
    return bool(_OF_AN_ANSWER.search(text)) or any(
        is_non_answer(part, column) and not _REAL_OF_THINGS.search(part)
        for part in (text, *_parts(text))
    )


def says_not_known(label: str, column: str) -> bool:
    """The narrow test, for outcomes and decisions, where "Declined" and "Not reported" are real."""
    return _consists_of(_NOT_KNOWN, label, column)


def may_be_non_answer(label: str, column: str) -> bool:
    """For a label that is kept as a group, but that the auditor should look at."""
    text = _plain(label)
    return bool(
        folded(label) in MAYBE_BLANKS
        or _DOUBTFUL.fullmatch(text)
        or _HINT.search(text)
        or any(is_non_answer(part, column) for part in (label, *_ALTERNATIVES.split(text)))
    )


def _consists_of(core: str, label: str, column: str) -> bool:
    text, phrase = _plain(label), _phrase(core, column)
    parts = _parts(text)
    others = [part for part in parts if not phrase.fullmatch(part)]
    return bool(phrase.fullmatch(text)) or (
        len(others) < len(parts)
        and all(_DOUBTFUL.fullmatch(part) or _ONLY_SUBJECTS.fullmatch(part) for part in others)
    )


def _parts(text: str) -> list[str]:
    return [part for each in _ALTERNATIVES.split(text) for part in _PUNCTUATION.split(each)]


@lru_cache(256)
def _phrase(core: str, column: str) -> re.Pattern[str]:
    own_words = set(re.findall(r"[^\W\d_]+", folded(column))) - {"no", "not", "non", "other"}
    subject = "|".join(sorted(own_words.union(_SUBJECTS.split("|"))))
    # The last part is as in "not provided by applicant in mail, internet, or telephone".
    return re.compile(
        rf"(({subject}) ){{0,6}}({core})( ({subject})){{0,6}}( (by|to) ({subject})\b.*)?"
    )


def _plain(label: str) -> str:
    """Without a leading code, a trailing parenthesis, outer brackets, or marks for spaces."""
    text = _spaced(label).replace("’", "'").rstrip(".")
    text = re.sub(r"\bn/k\b", "not known", text)
    text = re.sub(r"\bn/a\b", "na", _LEADING_CODE.sub("", text))
    text = re.sub(r"(?<=.)\([^()]*\)$", "", text).strip(" .!*()[]<>-_")
    return re.sub(r"_|(?<=\w)-(?=\w)", " ", text)


def _spaced(label: str) -> str:
    """Folded, with the words of "PreferNotToSay" or "NOT_STATED" set apart."""
    return folded(_CAMEL_HUMP.sub(" ", label).replace("_", " "))
