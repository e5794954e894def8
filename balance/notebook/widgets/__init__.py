"""What the explorer and the table for play are both made of."""
