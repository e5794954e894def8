"""A failure, told in the designer's terms."""
