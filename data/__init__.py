"""All that is kept or shipped: the database, texts and pictures."""
