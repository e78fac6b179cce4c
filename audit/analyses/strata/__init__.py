"""Does a gap hold among people with the same job, or other stratum?"""

ORDER = 30
