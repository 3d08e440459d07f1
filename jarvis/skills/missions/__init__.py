"""Research in the background, and what happened while the user was away."""
