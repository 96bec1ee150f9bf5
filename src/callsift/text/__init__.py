"""Words and sentences, cut the same way for every layer above."""
