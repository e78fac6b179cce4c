"""The tables whose method a standard lays down, as Local Law 144 does."""

ORDER = 10
