"""How tables and figures look, and how they are saved."""
