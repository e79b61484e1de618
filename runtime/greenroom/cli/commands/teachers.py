"""greenroom teachers"""

from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from greenroom.cli import options, terminal
from greenroom.net.address import with_token

if TYPE_CHECKING:
    from greenroom.rooms.records import Teacher
    from greenroom.rooms.teacher_admin import TeacherAdmin

Name = Annotated[str, typer.Argument(metavar="NAME", help='The teacher, such as "Ms Okafor".')]

app = typer.Typer(
    rich_markup_mode=None,
    no_args_is_help=True,
    help="Give each teacher a private link to the role-play server, even while it runs.",
)


@app.command()
def add(name: Name, data: options.Data = None, database: options.Database = None) -> None:
    """Add a teacher, and print their link."""
    with _admin(data, database) as admin:
        _print_link(admin.address(), admin.add(name))
        terminal.note("Give this link to that teacher alone. It cannot be shown again, but it can be replaced.")


@app.command("list")
def list_teachers(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="List this teacher's classes.")] = None,
    data: options.Data = None,
    database: options.Database = None,
) -> None:
    """List the teachers, or one teacher's classes."""
    with _admin(data, database) as admin:
        if name is None:
            counts = admin.class_counts()
            terminal.result(f"{'link':9}  classes  teacher")
            for each in admin.teachers:
                terminal.result(f"{'withdrawn' if each.is_withdrawn else 'works':9}  {counts[each.id]:7}  {each.name}")
            for each in admin.teachers:
                if each.is_withdrawn:
                    _warn_of_alerts(admin, each)
        else:
            classes = admin.classes_of(admin.named(name))
            terminal.result("code    made        class")
            for head in classes:
                terminal.result(f"{head.code}  {datetime.fromtimestamp(head.created):%Y-%m-%d}  {head.name}")


@app.command()
def replace(name: Name, data: options.Data = None, database: options.Database = None) -> None:
    """End a teacher's link, and print a new one.

    They keep their classes and scenarios. It also brings back a teacher who was withdrawn.
    """
    with _admin(data, database) as admin:
        _print_link(admin.address(), admin.replace_link(admin.named(name)))
        terminal.note("The old link no longer works. Give this one to that teacher alone.")


@app.command()
def withdraw(name: Name, data: options.Data = None, database: options.Database = None) -> None:
    """End a teacher's link, on open pages too.

    Their classes are kept, but nobody can join or speak in them until they are handed over.
    """
    with _admin(data, database) as admin:
        admin.withdraw(teacher := admin.named(name))
        terminal.note(f"The link of {teacher.name} no longer works.")
        if count := len(admin.classes_of(teacher)):
            days = teacher.retention_days
            until = f"until unused for {days} days" if days else "for ever"
            terminal.note(f"Classes kept {until}: {count}. `teachers hand-over` gives them to another teacher.")
            _warn_of_alerts(admin, teacher)


@app.command("hand-over")
def hand_over(
    giver: Annotated[str, typer.Argument(metavar="FROM", help="The teacher who has the classes.")],
    taker: Annotated[str, typer.Argument(metavar="TO", help="The teacher who gets them.")],
    code: Annotated[
        str | None, typer.Option("--class", metavar="CODE", help="Only the class with this join code.")
    ] = None,
    scenarios: Annotated[bool, typer.Option("--scenarios", help="Copy FROM's own scenarios to TO as well.")] = False,
    data: options.Data = None,
    database: options.Database = None,
) -> None:
    """Give one teacher's classes to another, with their lines, alerts and pupils."""
    with _admin(data, database) as admin:
        old, new = admin.named(giver), admin.named(taker)
        for head in (classes := admin.hand_over(old, new, code)):
            terminal.result(f"{new.name} now has the class {head.name}")
        if not classes:
            terminal.note(f"{old.name} has no classes.")
        for title, fault in admin.copy_scenarios(old, new) if scenarios else ():
            if fault:
                terminal.note(f"warning: the scenario {title} was not copied: {fault}")
            else:
                terminal.result(f"{new.name} now has a copy of the scenario {title}")


@app.command()
def rename(
    name: Name,
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")],
    data: options.Data = None,
    database: options.Database = None,
) -> None:
    """Change a teacher's name. Their link stays the same."""
    with _admin(data, database) as admin:
        admin.rename(admin.named(name), new_name)


def _admin(data: Path | None, database: str | None) -> AbstractContextManager["TeacherAdmin"]:
    from greenroom.rooms.storage.data_folder import DataFolder
    from greenroom.rooms.teacher_admin import administering

    return administering(DataFolder(options.data_path(data)), database)


def _warn_of_alerts(admin: "TeacherAdmin", teacher: "Teacher") -> None:
    if count := admin.pressing(teacher):
        terminal.note(
            f"warning: urgent alerts that nobody can read until {teacher.name}'s classes are handed over: {count}"
        )


def _print_link(address: str, token: str) -> None:
    terminal.result(with_token(f"{address}director", token))
