"""Artificial life: organisms that eat, spend energy and reproduce."""
