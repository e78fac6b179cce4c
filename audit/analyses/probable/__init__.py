"""How do the groups fare that are known only as a probability?"""

ORDER = 18
