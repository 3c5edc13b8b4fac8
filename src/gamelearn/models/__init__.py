"""The learning models. A rule tracks one action, and gets payoffs in units of their range."""
