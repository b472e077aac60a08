"""What compiled code stands on: the decorators and their cache, records, random streams, threads."""
