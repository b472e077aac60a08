"""Reading what neat-python saves, without neat-python."""
