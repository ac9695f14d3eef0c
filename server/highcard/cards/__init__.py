"""Cards, decks, hands, players and shuffles."""
