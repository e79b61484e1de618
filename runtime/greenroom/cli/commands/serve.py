"""greenroom serve"""

import gc
import sys
from contextlib import closing, suppress
from typing import Annotated
from urllib.parse import urlsplit

import typer

from greenroom.base.command_lines import command_line
from greenroom.base.open_files import allow_open_files
from greenroom.cli import options, terminal
from greenroom.net.address import is_loopback, listen, page_url, parse_public_url, with_token

_PORT = 7350
_SWITCH_SECONDS = 0.001  # The store's thread needs the interpreter several times for one line.
_EACH_HAS_A_TOKEN = "each teacher's and pupil's own"  # `listen` refuses a network unless there is a token.
_OPEN_FILES = 8192
_ONLY_HERE = "Only this computer can join. For pupils on your network, stop this and run: {command}"
_NO_NETWORK = "This computer seems to be on no network. Connect it, and start the server again."
_ON_NETWORK = (
    "Anyone on this network who has a join code can join, and the pages are not encrypted. "
    "If pupils cannot connect, let port {port} through this computer's firewall."
)


def serve(
    port: options.WebPort = _PORT,
    data: options.Data = None,
    lan: options.Lan = False,
    host: options.WebHost = None,
    public_url: options.PublicUrl = None,
    database: options.Database = None,
    new_link: Annotated[bool, typer.Option("--new-link", help="Replace the director's link, if it got out.")] = False,
    alert_model: Annotated[
        bool, typer.Option("--alert-model", help="Catch more hints of self-harm. It needs the extra `alerts`.")
    ] = False,
) -> None:
    """Run a role-play for a whole class.

    It prints the director's private link, and the address that pupils open.
    """
    from greenroom.base.compiling import kernel_cache
    from greenroom.base.compiling.kernels import CAST
    from greenroom.language.reader import warm_up
    from greenroom.rooms.alerts import Hints
    from greenroom.rooms.alerts.signs import signs_in
    from greenroom.rooms.errors import StorageError
    from greenroom.rooms.records import FIRST_TEACHER
    from greenroom.rooms.school import School
    from greenroom.rooms.storage.data_folder import DataFolder
    from greenroom.rooms.storage.store import Store
    from greenroom.rooms.teacher_admin import ADDRESS_SETTING
    from greenroom.web.classroom.network import EVERY_INTERFACE, host_to_use, page_addresses
    from greenroom.web.classroom.server import ClassroomServer
    from greenroom.web.classroom.services import Services
    from greenroom.web.classroom.views import fixed_choices

    public_urls = [] if public_url is None else [parse_public_url(public_url)]
    host = host_to_use(host, lan)
    folder = DataFolder(options.data_path(data))
    hints = Hints() if alert_model else None
    terminal.unwind_on_signals()
    terminal.keep_words_out_of_the_log()
    allow_open_files(_OPEN_FILES)
    sys.setswitchinterval(_SWITCH_SECONDS)
    with (
        suppress(KeyboardInterrupt),
        folder.claimed(shared=database is not None and database.startswith("postgres")),
        closing(Store(database or folder.database)) as store,
        closing(School(store, new_link, hints)) as school,
        listen(host, port, _EACH_HAS_A_TOKEN) as listener,
    ):
        port = listener.getsockname()[1]
        here, others = page_addresses(host, port)
        address, *spare = [*public_urls, *others] or [here]
        only_here = _ONLY_HERE.format(
            command=command_line("serve", "--lan", *(["--data", folder.path] if data else []))
        )
        advice = None if public_urls else only_here if is_loopback(host) else None if others else _NO_NETWORK
        with suppress(StorageError):  # It must start on a full disk, so that a class can be deleted.
            store.save_setting(ADDRESS_SETTING, address)
        kernel_cache.load_groups(CAST)  # These four are slow the first time.
        warm_up()
        signs_in("")
        fixed_choices()
        gc.freeze()  # Or each full collection, of all that was just loaded, would hold up a line.
        # From here on, other servers may pass requests to this one. They need a number, since a name may be refused.
        own = (others or [here])[0] if host in EVERY_INTERFACE else page_url(listener.getsockname()[0], port)
        if not (store.holds.are_shared and store.holds.announce(urlsplit(own).netloc, folder.marks())):
            folder.tidy()

        def announce() -> None:
            token = school.teachers[FIRST_TEACHER].printed_token
            link = with_token(f"{public_urls[0] if public_urls else here}director", token) if token else "is withdrawn"
            terminal.result(f"pupils open {address}\ndirector's private link {link}")
            if spare and not public_urls:
                terminal.note(f"This computer's other addresses: {', '.join(spare)}")
            if advice or not is_loopback(host):
                terminal.note(advice or _ON_NETWORK.format(port=port))
            if not hints:
                terminal.note("Alerts catch more hints of self-harm with --alert-model, which downloads 23 MB once.")
            terminal.note(f"The join code is on the director's page. Data is kept in {folder.path}. Ctrl-C stops.")

        server = ClassroomServer(Services(school, folder, address, advice), listener, public_urls)
        with terminal.stopping_on_signals(server.stop), server:
            announce()
            server.wait()
