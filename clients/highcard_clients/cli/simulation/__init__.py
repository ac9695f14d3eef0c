"""The work of `simulate`, and what `arena` shares: one process plays, and a second one stores."""
