from highcard.store.backends.postgres import PostgresDatabase

__all__ = ["PostgresDatabase"]
