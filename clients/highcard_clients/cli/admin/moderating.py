"""`admin mask`, `admin unmask` and `admin list`."""

from highcard.errors import BadInput
from highcard.game.names import checked_name
from highcard.services.database_source import DatabaseSource
from highcard.store import masking
from highcard.store.opening import open_store
from highcard.streams.chain import canonical
from highcard_clients.cli.output import note, result


async def set_masked(db: str | None, name: str | None, title: str | None, *, masked: bool) -> None:
    if (name is None) == (title is None):
        raise BadInput("give a name, or else --title with a tournament's id")
    async with open_store(db, write=True, create=False) as store:
        kind: masking.MaskKind = "title" if name is None else "name"
        if name is None:
            subject = await DatabaseSource(store).find(title or "", "tournament")
            await store.history(subject, "tournament")
            what = f"The title of tournament {subject}"
        else:
            subject = checked_name(store.masks.behind(name))
            what = f"The name {subject!r}"
        has_changed = await masking.set_masked(store, kind, subject, masked=masked)
        shown = (await store.read_masks()).masks.name(subject) if name else subject
    if not masked and shown != subject:
        result(f"{what} stays masked while it is blocked; `highcard admin unblock` ends that.\n")
    elif masked:
        as_what = f", as {shown!r}" if name else ""
        result(f"{what} is {'now' if has_changed else 'already'} masked{as_what}.\n")
    else:
        result(f"{what} is {'shown again' if has_changed else 'not masked'}.\n")


async def list_measures(db: str | None, *, as_json: bool) -> None:
    async with open_store(db) as store:
        measures = await masking.measures(store)
    for one in measures:
        shown_as = store.masks.name(one.subject) if one.kind == "name" else None
        if as_json:
            result(canonical(one._asdict() | {"shown_as": shown_as}).decode() + "\n")
        else:
            subject = f"{one.subject!r}, shown as {shown_as!r}" if shown_as else one.subject
            result(f"{one.state:<9}{one.kind:<12}{subject}\n")
    if not measures:
        note("Nothing is blocked, masked or hidden.")
