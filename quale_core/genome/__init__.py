"""The Genome value, its edits, its file, and the flat arrays in which kernels see it."""
