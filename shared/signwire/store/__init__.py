"""Session state that must outlive a process. It is never on the per-frame path."""

from signwire.keys import REDIS_PASSWORD, optional_secret
from signwire.settings import Settings
from signwire.store.interface import Entry, Preferences, Store, StoreError

__all__ = ["Entry", "Preferences", "Store", "StoreError", "open_store"]


def open_store(settings: Settings) -> Store:
    """It does not wait for Redis, which may come later. `Store.check` does."""
    keep_s = settings.keep_hours * 3600
    if settings.redis:
        from signwire.store.redis import RedisStore

        return RedisStore(settings.redis, optional_secret(settings.keys, REDIS_PASSWORD), keep_s)
    from signwire.store.sqlite import SqliteStore

    return SqliteStore(settings.data_folder() / "sessions.db", keep_s)
