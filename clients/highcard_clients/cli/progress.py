from highcard.system.progress import Bar, progress_bar

__all__ = ["Bar", "progress_bar"]
