"""Users' own worlds: a Python file or a Gymnasium environment, whose code runs in worker processes."""
