"""Asks the live Discord what its documentation leaves open. The answers belong in support/wire/assumptions.py."""
