"""Ranking strategies that run in processes of their own. Start at `running.py`.

This process hands batches of deals to referees, which are workers, and records their results in
order. Each referee has a launcher, which forks and confines a process for each entrant and seat.
"""
