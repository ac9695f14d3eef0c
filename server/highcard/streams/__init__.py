"""What games and tournaments share: chained events, a seal, an archive and their checks."""
