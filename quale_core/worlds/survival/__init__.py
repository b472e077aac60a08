"""Agents that must eat and drink to live, among poison and company."""
