"""Work off the GUI thread. Its results arrive through signals, and are immutable."""
