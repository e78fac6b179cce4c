"""Which classes are mistaken for which, and for whom?"""

ORDER = 42
