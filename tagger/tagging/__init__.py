"""From what was observed to tags, topics and coverage."""
