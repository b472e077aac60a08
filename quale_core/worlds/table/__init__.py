"""Rows of inputs and targets, shown to the network one to a tick."""
