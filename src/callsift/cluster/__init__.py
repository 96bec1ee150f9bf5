"""General algorithms on arrays. None of them knows what a conversation is about."""
