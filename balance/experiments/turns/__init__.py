"""What happens inside games, decision by decision."""
