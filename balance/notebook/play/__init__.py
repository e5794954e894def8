"""`play`: a person at the table, in a widget or in a terminal."""
