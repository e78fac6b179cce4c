"""Who gets the favourable decision?"""

ORDER = 20
