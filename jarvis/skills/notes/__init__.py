"""Notes, one Markdown file each."""
