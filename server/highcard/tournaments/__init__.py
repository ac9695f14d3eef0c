"""Tournaments' logs, schedules and standings, and ratings. No I/O."""
