"""`/dimnjak replay` and the Review button: the report on a finished deal, and the deal step by step."""
