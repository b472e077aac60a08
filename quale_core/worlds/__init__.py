"""The World interface, the one loop that runs networks in any world, and the worlds."""
