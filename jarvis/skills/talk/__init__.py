"""The conversation itself: greetings, saying it again, and taking it back."""
