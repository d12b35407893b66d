"""`tryon wearers`: those who chose "Remember me"."""

import json
import logging
from typing import Annotated

import typer

from tryon.cli.running import for_each, new_app
from tryon.errors import InputError

log = logging.getLogger(__name__)

app = new_app("List and forget the wearers who asked to be remembered.")


@app.command("list")
def list_wearers(
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each whole profile as a line of JSON.")
    ] = False,
) -> None:
    """List who is remembered."""
    import msgspec

    from tryon.wearers.store import WearerStore

    wearers = WearerStore().wearers()
    if not wearers:
        log.info('Nobody is remembered. Wearers opt in with "Remember me" in the window.')
    for wearer in wearers:
        record = {"name": wearer.name, "since": wearer.since}
        record |= msgspec.to_builtins(wearer.profile, order="deterministic")
        print(json.dumps(record) if as_json else f"{wearer.name:24} since {wearer.since}")


@app.command()
def forget(
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME...", show_default=False)] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Forget everyone.")] = False,
) -> None:
    """Erase wearers for good: name, face and profile."""
    if bool(names) == everyone:
        raise typer.BadParameter("give either names or --all")

    from tryon.wearers.profile import named
    from tryon.wearers.store import WearerStore

    store = WearerStore()
    if everyone:
        store.forget_everyone()
        log.info("Nobody is remembered any more.")
        return
    wearers = store.wearers()

    def forget_one(name: str) -> None:
        wearer = named(name, wearers)
        if wearer is None:
            remedy = "See `tryon wearers list`, and put quotes around a name with spaces."
            raise InputError(name, "nobody of this name is remembered", remedy)
        store.forget(wearer.id)
        log.info("Forgot %s.", wearer.name)

    for_each(names or (), forget_one)
