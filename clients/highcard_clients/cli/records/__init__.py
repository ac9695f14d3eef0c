"""The work of the commands that read the record, from a database, a server or a file."""
