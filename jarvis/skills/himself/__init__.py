"""His own settings by voice: a short, harmless list."""
