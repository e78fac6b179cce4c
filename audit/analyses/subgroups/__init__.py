"""Whom does the rule serve worst, among the subgroups that nobody named?"""

ORDER = 45
