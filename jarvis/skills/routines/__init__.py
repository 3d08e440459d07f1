"""What he does by himself on a schedule. The pulse runs them, from ROUTINES.md."""
