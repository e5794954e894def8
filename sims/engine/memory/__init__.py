"""How a state lies in one flat record."""
