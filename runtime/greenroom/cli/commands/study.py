"""The command `greenroom study`, which shows a sweep's videos to people and keeps their answers."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from greenroom.cli import options, terminal
from greenroom.net.address import is_loopback, listen, parse_public_url, with_token

_PORT = 7370
_EACH_HAS_A_TOKEN = "the researcher's, and each participant's own"  # `listen` refuses a network unless there is one.
_ONLY_HERE = "Only this computer can take part. Add --lan for your network, or --public-url behind a proxy."
_ON_NETWORK = "Anyone on this network can take part, and the pages are not encrypted."


def study(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a sweep that made videos.")],
    port: options.WebPort = _PORT,
    lan: options.Lan = False,
    host: options.WebHost = None,
    public_url: options.PublicUrl = None,
    pilot: Annotated[bool, typer.Option("--pilot", help="Try the study out. These answers are kept apart.")] = False,
    new_link: Annotated[bool, typer.Option("--new-link", help="Replace the researcher's link, if it got out.")] = False,
) -> None:
    """Show a sweep's videos to people, and keep their answers.

    It asks what DIR/questionnaire.toml says, and writes a plain one if there is none. It prints the address that
    participants open, and the researcher's private link to the results.
    """
    from greenroom.lab.studies.participation import Participation
    from greenroom.lab.studies.server import StudyServer
    from greenroom.lab.studies.storage.opening import ANSWERS, open_results
    from greenroom.lab.studies.study import QUESTIONNAIRE, load_study, write_default
    from greenroom.web.classroom.network import host_to_use, page_addresses

    public_urls = [] if public_url is None else [parse_public_url(public_url)]
    host, is_default = host_to_use(host, lan), write_default(folder)
    loaded = load_study(folder)
    terminal.unwind_on_signals()
    terminal.keep_words_out_of_the_log()
    with (
        suppress(KeyboardInterrupt),
        open_results(loaded, pilot, new_link) as results,
        listen(host, port, _EACH_HAS_A_TOKEN) as listener,
    ):
        here, others = page_addresses(host, listener.getsockname()[1])
        address, *spare = public_urls or others or [here]
        link = with_token(f"{public_urls[0] if public_urls else here}results", results.researcher_token)
        server = StudyServer(Participation(loaded, results), listener, public_urls)
        with terminal.stopping_on_signals(server.stop), server:
            terminal.result(f"participants open {address}\nresearcher's private link {link}")
            if spare:
                terminal.note(f"This computer's other addresses: {', '.join(spare)}")
            if not public_urls:
                terminal.note(_ONLY_HERE if is_loopback(host) else _ON_NETWORK)
            if is_default:
                terminal.note(f"Wrote a plain {folder / QUESTIONNAIRE}. Edit it before anyone joins.")
            for warning in loaded.warnings:
                terminal.note(f"warning: {warning}")
            kind = "This is a pilot, whose answers are kept apart" if pilot else "Answers are kept"
            terminal.note(f"In this study {loaded.describe()}. {kind} in {folder / ANSWERS}. Ctrl-C stops.")
            server.wait()
