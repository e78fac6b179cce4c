"""One thread draws at a time.

Matplotlib's settings and fonts, WeasyPrint's log and Python's warning filters belong to the whole
process, and drawing changes each of them for a while.
"""

import threading

DRAWING = threading.RLock()
