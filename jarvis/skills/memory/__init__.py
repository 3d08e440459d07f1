"""What he remembers about the user, and what was said before."""
