"""What a participant's page is told."""

import hmac

from greenroom.base import limits
from greenroom.lab.studies.messages import About, Ending, ShownPage, ShownPart, ShownQuestion, Standing
from greenroom.lab.studies.records import Page, Participant
from greenroom.lab.studies.storage.opening import ResultSet
from greenroom.lab.studies.study import Study

# It leaves out names, email addresses, and a placeholder that a site failed to fill in, which many would share.
_ID_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.\-]{0,63}"
_REFERENCE_CHARACTERS = 10


def about(study: Study, results: ResultSet) -> About:
    written = study.written
    return About(
        study=results.name,
        title=written.title,
        consent=written.consent,
        instructions=written.instructions,
        contact=written.contact,
        id_parameter=written.recruiting.id_parameter,
        require_id=written.recruiting.require_id,
        id_pattern=_ID_PATTERN,
        is_pilot=results.is_pilot,
        text_limit=limits.TEXT_CHARACTERS,
    )


def reference_of(results: ResultSet, person: Participant) -> str:
    """Not their number, from which their group could be guessed, and by which one could pose as another."""
    digest = hmac.new(results.secret.encode(), f"reference {person.number}".encode(), "sha256")
    return digest.hexdigest()[:_REFERENCE_CHARACTERS]


def standing(study: Study, told: About, person: Participant, reference: str, may_withdraw: bool) -> Standing:
    if person.state == "started":
        return Standing(told, "started", reference, may_withdraw, page=_page(study, person))
    if person.state == "withdrawn":
        return Standing(told, "withdrawn")
    recruiting = study.written.recruiting
    address = recruiting.completion_url and recruiting.completion_url.replace("{id}", person.recruit_id or "")
    ending = Ending(study.written.debrief, address, recruiting.completion_code)
    return Standing(told, "finished", reference, may_withdraw, ending=ending)


def _page(study: Study, person: Participant) -> ShownPage:
    index = person.pages_done
    pages, parts = person.plan.pages, [_shown_part(each) for each in person.plan.pages]
    page, part = pages[index], parts[index]
    return ShownPage(
        index=index,
        part=part,
        number=parts[: index + 1].count(part),
        count=parts.count(part),
        follows_practice=part == "trial" and index > 0 and parts[index - 1] == "practice",
        next_has_video=any(each.video for each in pages[index + 1 : index + 2]),
        replays=study.written.design.replays,
        questions=[_question(study, person, name) for name in page.questions],
    )


def _shown_part(page: Page) -> ShownPart:
    return "trial" if page.part == "check" else page.part


def _question(study: Study, person: Participant, name: str) -> ShownQuestion:
    each = study.questions[name]
    options = list(person.plan.options.get(name, each.options))
    return ShownQuestion(each.type, each.text, each.required, *each.ends, each.step, list(each.labels), options)
