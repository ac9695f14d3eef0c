"""What a game leaves behind: its chain, seal, transcript and archive. No I/O."""
