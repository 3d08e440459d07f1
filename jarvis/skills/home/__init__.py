"""The home, through Home Assistant."""
