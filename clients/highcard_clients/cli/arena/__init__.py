"""The work of `arena`.

This process hands batches of deals to referees, which are workers, and records their results in
order. Each referee has a launcher, which forks a process for each entrant and seat of a batch.
"""
