"""The pending question and the topic, for each place that he is spoken to from."""
