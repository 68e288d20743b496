"""Everything the bot draws, and the font it draws with."""
