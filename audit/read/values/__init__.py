"""Values: raw cells in; numbers, groups, periods and yes or no out."""
