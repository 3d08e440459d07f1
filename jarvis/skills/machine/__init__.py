"""The volume, the media and the rest of the machine."""
