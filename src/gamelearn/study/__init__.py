"""A study: its file, its games, and each player's rounds."""
