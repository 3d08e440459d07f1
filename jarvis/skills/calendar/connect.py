"""`jarvis connect calendar`."""

from pathlib import Path

import click

from jarvis.core.errors import JarvisError
from jarvis.core.home import Home
from jarvis.services.connecting import GIVEN, ask, ask_for_secret, removing
from jarvis.skills.calendar.stored import copy_file, password_name

FIRST_NAME = "personal"


@click.command("calendar")
@click.argument("source", default="")
@click.option("--name", default="", help="What to call it, once you have more than one.")
@click.option("--user", default="", help="The login. Its password is asked for, or may come on standard input.")
@click.option("--email", default="", help="Your address in invitations, if it is not the login.")
@removing
def command(source: str, name: str, user: str, email: str, remove: bool) -> None:
    """Connect a calendar. SOURCE is an .ics file, an .ics address or a CalDAV address."""
    from jarvis import settings
    from jarvis.core import keys
    from jarvis.skills.calendar.doctor import verdict

    home = Home.find()
    known = settings.load(home).calendars
    # Two names that would share a password in `.env` are one.
    name = next((each for each in known if password_name(each) == password_name(name)), name)
    if remove:
        click.echo(_remove(home, name))
        return
    source = source or ask("An .ics file, an .ics address or a CalDAV address", None, "SOURCE")
    if "://" not in source:  # A file has no login, so with one this is a server's bare name.
        source = f"https://{source}" if user else str(Path(source).expanduser().absolute())
    values = {"source": source, "user": user, "email": email}
    [given] = settings.checked({"calendars": {name or FIRST_NAME: values}}, GIVEN).calendars.values()
    # With no name, that of the calendar with this source, so that giving a new password adds no second one.
    name = name or next((each for each in known if known[each].source == given.source), "" if known else FIRST_NAME)
    if not name:
        raise JarvisError(
            f"You have {', '.join(known)} already: give --name, a new one to add or one of those to replace."
        )
    password = ask_for_secret(f"The password of {user}") if user else ""
    told, old = verdict(home, name, given, password), known.get(name)
    if old and (old.source, old.user) != (given.source, given.user):
        copy_file(home, old).unlink(missing_ok=True)
    elif old and not email:
        given = old
    settings.save_all(home, "calendars", {name: given.model_dump(exclude_defaults=True)})
    if password:
        keys.save(home, password_name(name), password)
    click.echo(f'{told} Try "what\'s on tomorrow".')


def _remove(home: Home, name: str) -> str:
    from jarvis import settings
    from jarvis.core import keys

    known = settings.load(home).calendars
    name = name or (next(iter(known)) if len(known) == 1 else "")
    if name not in known:
        raise JarvisError(f"There is no such calendar: give --name one of those set up ({', '.join(known) or 'none'}).")
    copy_file(home, known[name]).unlink(missing_ok=True)
    settings.save_all(home, "calendars", {name: None})
    keys.remove(home, password_name(name))
    return f"The calendar {name} is disconnected, and his copy of it is deleted."
