"""Running a ruleset that is written as one file, and the format that its games are stored in."""
