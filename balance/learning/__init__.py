"""Bots that teach themselves, the hunt for exploits, and perfect play."""
