from highcard.store.projections.game_list import derive

__all__ = ["derive"]
