"""Games as text: transcripts, the account of a log, and cardgame.txt."""
