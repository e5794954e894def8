"""Programs that look inside games as they are played."""
