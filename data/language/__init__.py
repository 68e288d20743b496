"""What Dimnjak says and what people type, in each language."""
