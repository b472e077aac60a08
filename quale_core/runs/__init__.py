"""Experiments, the evolution loop, tick-by-tick playback, and the run file."""
