"""Home: the private screen from which everything is a tap away, and an admin's set-up."""
