"""Engines: a table in; its clean entries out, gathered in memory or counted by DuckDB or Spark."""
