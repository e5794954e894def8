"""The explorer's tabs. Only the one on show does any work."""
