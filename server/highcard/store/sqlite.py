from highcard.store.backends.sqlite import AlreadyServed, SqliteDatabase

__all__ = ["AlreadyServed", "SqliteDatabase"]
