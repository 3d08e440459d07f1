"""From words to intents. It is pure, and knows no skill by name."""
