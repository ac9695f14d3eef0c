"""One light load generator, which speaks to every server that is measured."""
