"""Writes settings.md from the settings' declarations: python docs/settings_page.py"""

from pathlib import Path

from quale_core.files.declaration import Declaration, help_of, unit_of
from quale_core.neat.settings import NeatSettings
from quale_core.runs.experiment import General
from quale_core.runs.experiment_file import format_value, shown_settings
from quale_core.worlds.catalogue import KINDS
from quale_core.worlds.own.finding import OWN_KINDS

_INTRODUCTION = """# Settings

Every key of an [experiment](files.md#experiments), with its default. `--set` and phases name one with its table, as in
`neat.population`. The `[fitness]` table has a weight for each of a [world's terms](worlds.md).

<!-- Written by settings_page.py, from the declarations. -->
"""


def section(title: str, declaration: Declaration) -> str:
    defaults = {
        name: f"`{format_value(value)}`"
        for name, value in declaration.model_dump(mode="json", exclude_none=True).items()
    }
    rows = [
        f"| `{name}` | {defaults.get(name, 'required')} | {unit_of(field)} | {help_of(field)} |"
        for name, field in shown_settings(declaration).items()
        if name != "kind"
    ]
    return "\n".join([f"## {title}\n", "| key | default | unit | meaning |", "| --- | --- | --- | --- |", *rows, ""])


def page() -> str:
    worlds = {kind: settings for kind, (settings, _) in KINDS.items()} | OWN_KINDS
    sections = [section("The top level", General()), section("`[neat]`", NeatSettings())]
    sections += [section(f'`[world]` with `kind = "{kind}"`', each.model_construct()) for kind, each in worlds.items()]
    return "\n".join([_INTRODUCTION, *sections])


if __name__ == "__main__":
    Path(__file__).with_name("settings.md").write_text(page(), encoding="utf-8")
