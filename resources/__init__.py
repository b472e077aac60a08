"""The presets, and a champion for each."""
