"""Why a network does what it does, and why a run learns what it does. These work in every world."""
