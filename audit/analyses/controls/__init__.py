"""What is left of each gap after legitimate factors, and does one stand in for the group?"""

ORDER = 32
