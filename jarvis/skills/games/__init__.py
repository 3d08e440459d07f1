"""A coin, dice, a random number and spelling."""
