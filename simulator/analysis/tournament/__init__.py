"""Who is best?"""
