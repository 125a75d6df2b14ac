"""What do these house rules do to the game?"""
