"""Are the stated limits and standards met?"""

ORDER = 35
