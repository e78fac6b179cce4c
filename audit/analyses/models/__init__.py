"""Would another model do better for the same people?"""

ORDER = 15
