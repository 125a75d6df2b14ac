"""How does this line-up do?"""
