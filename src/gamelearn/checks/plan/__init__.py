"""How many subjects and rounds would it take to find the right model, or the right γ class?"""
