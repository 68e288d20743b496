"""Ratings, standings and seasons, and what admins do to them."""
