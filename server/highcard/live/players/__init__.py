"""Claims, the check of names at the tables, and the pages of ratings."""
