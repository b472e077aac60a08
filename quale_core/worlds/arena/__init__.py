"""The walled grid that `grid` and `survival` share: its cells, supplies, bodies and behaviour metrics."""
