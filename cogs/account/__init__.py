"""What belongs to one person: their settings, their data and the privacy page."""
