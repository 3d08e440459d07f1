"""The checks of `jarvis doctor`. Each takes a home and yields findings; a JarvisError counts as a failure."""
