"""One train on one straight line, with signals, stations and speed limits."""
