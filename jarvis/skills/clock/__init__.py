"""The time and the date, here or elsewhere."""
