"""What he adds to a reply when a save has dropped a line of his."""

from jarvis.skills.dropped import tools

news = tools.tell
