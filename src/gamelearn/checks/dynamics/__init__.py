"""Left to play each other, do the fitted subjects behave as the real ones did?"""
