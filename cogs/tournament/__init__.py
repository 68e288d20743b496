"""Tournaments in Discord."""
