"""A tournament, pure: who plays whom, how it is scored, and how it goes from sign-up to champion."""
