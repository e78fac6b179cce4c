"""Who is in the audit, and who is missing?"""

ORDER = 80
