"""What is known about a game's values before it is played, and how Python's own values are laid out as words."""
