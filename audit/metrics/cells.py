"""The layout of counts: (…, 6 cells, 3 masses)."""

# Outcome codes. People fall in six cells, numbered 2 × outcome + flagged.
NO, YES, NOT_KNOWN = 0, 1, 2


TN, FP, FN, TP, UNFLAGGED_NOT_KNOWN, FLAGGED_NOT_KNOWN = EVERYONE = (0, 1, 2, 3, 4, 5)
KNOWN = (TN, FP, FN, TP)
CORRECT = (TN, TP)
FLAGGED = (FP, TP, FLAGGED_NOT_KNOWN)


# Tiers, classes and amounts add further cells after these six; see `tasks`.
FURTHER = len(EVERYONE)

# The last axis of every count: people, their total weight, and their squared weights' total.
PEOPLE, WEIGHT, SQUARES = 0, 1, 2
# Where each row is one of a person's decisions, six more can follow: over people, the sum of their
# weight in this cell times their weight in each cell.
PRODUCTS = 3
