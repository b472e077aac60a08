"""The run file: one SQLite database, whose layout docs/files.md describes."""
