"""What has changed? The figures come from `periods`, which compares whole records."""

ORDER = 70
