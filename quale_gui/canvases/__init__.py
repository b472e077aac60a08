"""One canvas for each kind of world, drawing a state."""
