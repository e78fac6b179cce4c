"""Who gets how much, and whose predictions run high?"""

ORDER = 24
