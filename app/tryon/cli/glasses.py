"""`tryon glasses`: the catalogue."""

import json
from typing import Annotated

import typer

from tryon.cli.running import new_app

app = new_app("List, inspect, add, remove and make glasses.")

JsonOption = Annotated[bool, typer.Option("--json", help="Print a line of JSON for each model.")]


@app.command("list")
def list_glasses(as_json: JsonOption = False) -> None:
    """List the catalogue, with the sizes marked on each pair."""
    from tryon.glasses.catalogue import list_catalogue

    for entry in list_catalogue():
        marked = entry.marked
        record = {"name": entry.name} | {
            key: marked and getattr(marked, key) for key in ("lens_width_mm", "bridge_mm", "temple_mm")
        }
        print(json.dumps(record) if as_json else f"{entry.name:20} {marked or ''}")
