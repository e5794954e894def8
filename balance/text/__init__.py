"""Numbers, shares and names in a designer's words."""
