"""The start of the day: the weather, the events, what is due and what was missed."""
