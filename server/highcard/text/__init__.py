"""Users' text: reading it from files, and keeping it inert in sentences and spreadsheets."""
