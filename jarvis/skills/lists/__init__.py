"""The to-do list, and named lists."""
