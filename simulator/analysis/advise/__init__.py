"""What should I do with these cards?"""
