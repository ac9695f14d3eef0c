"""Everything that people and their bots use to reach Highcard."""
