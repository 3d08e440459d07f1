"""Lines that he added to one of the owner's files, and that a later save has dropped."""
