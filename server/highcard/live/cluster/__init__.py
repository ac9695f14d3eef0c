"""Several servers on one PostgreSQL. A server on SQLite never loads this."""
