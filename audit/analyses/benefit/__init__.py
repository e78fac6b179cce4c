"""Does acting on the scores do more good than harm, and at which thresholds?"""

ORDER = 55
