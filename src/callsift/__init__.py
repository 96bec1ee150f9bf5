"""Find out why customers contact support, from transcripts, offline."""
