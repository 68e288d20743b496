"""Games against the computer that only their player sees."""
