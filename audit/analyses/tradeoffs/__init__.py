"""Who gains and who loses under another rule, and could one do better?"""

ORDER = 60
