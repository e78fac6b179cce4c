"""Where do the rules cut, and how good are the scores in each group?"""

ORDER = 50
