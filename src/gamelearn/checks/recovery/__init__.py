"""Can the study's own design tell its models apart, and recover their parameters?"""
