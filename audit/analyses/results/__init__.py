"""How often is each group flagged, and wrongly so?"""

ORDER = 40
