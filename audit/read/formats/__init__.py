"""Formats: a file or frame in; its column names and batches of raw cells out."""
