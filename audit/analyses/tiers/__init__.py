"""Who is placed in which tier?"""

ORDER = 19
