"""At which step of a process do the groups part?"""

ORDER = 25
