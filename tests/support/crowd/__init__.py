"""Simulated friends on the wire, and the audit of what they were shown."""
