"""The games that `balance new` writes. They are read as text, and written as a designer would write them."""
