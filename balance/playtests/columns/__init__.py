"""What each column of a log holds, and what its cells say."""
