"""The work of `simulate`: this process plays, and a second one stores."""
