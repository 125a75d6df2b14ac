"""What does this parameter, or this rule, do?"""
