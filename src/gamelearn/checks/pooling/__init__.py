"""Does it forecast best to fit everyone as one, each alone, or each with help from the rest?"""
