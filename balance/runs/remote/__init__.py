"""Runs in other processes and on clusters."""
