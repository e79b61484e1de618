"""What participants can do: join, answer, come back and withdraw. Every method waits for the store."""

import hmac
import re
import time
from collections.abc import Callable

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import FieldError, at_field
from greenroom.lab.studies import messages
from greenroom.lab.studies.counterbalancing import make_plan, next_slot
from greenroom.lab.studies.questionnaire import Check
from greenroom.lab.studies.questions import Answer, Question, is_right
from greenroom.lab.studies.records import Participant, Submission
from greenroom.lab.studies.stimuli import Video
from greenroom.lab.studies.storage.opening import ResultSet
from greenroom.lab.studies.study import Study
from greenroom.lab.studies.views import about, reference_of, standing
from greenroom.rooms.tokens import digest_of

_TOKEN = re.compile("[0-9a-f]{48}")


class Participation:
    """A participant is known by a token that their page made up."""

    def __init__(self, study: Study, results: ResultSet, clock: Callable[[], float] = time.time) -> None:
        self.study, self.results = study, results
        self._store, self._clock, self._about = results.store, clock, about(study, results)

    def standing(self, token: str) -> messages.Standing:
        person, is_first_browser = self._find(token)
        if person is None:
            return messages.Standing(self._about, "new")
        # Or anyone who learned a recruiting id could delete a finished person's answers.
        may_withdraw = person.state == "started" or (person.state == "finished" and is_first_browser)
        return standing(self.study, self._about, person, reference_of(self.results, person), may_withdraw)

    def join(self, token: str, request: messages.Join) -> messages.Standing:
        """Someone who gives a recruiting id that is known goes on from where they were."""
        if not _TOKEN.fullmatch(token):
            raise GreenroomError("The page sent no token of its own. Please reload it.")
        if request.study != self.results.name:
            raise GreenroomError("The study has changed since this page was opened. Please reload it.")
        if self._find(token)[0] is None:
            recruit_id = self._recruit_id(request.recruit_id)
            digest = recruit_id and hmac.new(self.results.secret.encode(), recruit_id.encode(), "sha256").hexdigest()
            if digest and (known := self._store.find(recruit_digest=digest)):
                self._store.change(known.number, later_digest=digest_of(token))
            else:
                self._store.add(self._newcomer(recruit_id, request.automated), digest_of(token), digest)
        return self.standing(token)

    def submit(self, token: str, request: messages.Submit) -> messages.Standing:
        """The first answers to a page stand. Later ones are acknowledged, and change nothing."""
        person = self._joined(token)
        if person.state == "started" and request.page > person.pages_done:
            raise GreenroomError("An earlier page has not been answered yet.")
        if person.state == "started" and request.page == person.pages_done:
            questions = [self.study.questions[name] for name in person.plan.pages[request.page].questions]
            if len(request.answers) != len(questions):
                raise FieldError(("answers",), f"should have {len(questions)} entries, one for each question")
            answers, failed, now = [], person.failed_checks, self._clock()
            for index, (question, given) in enumerate(zip(questions, request.answers, strict=True)):
                answer = at_field(("answers", index), _answer, question, given.answer)
                answers.append((answer, None if answer is None else given.response_ms))
                failed += isinstance(question, Check) and not is_right(answer, question.right_answers(None))
            self._store.change(
                person.number,
                Submission(person.number, request.page, now, answers, request.viewing.model_dump(exclude_none=True)),
                state="finished" if request.page + 1 == len(person.plan.pages) else "started",
                pages_done=request.page + 1,
                failed_checks=failed,
                active_at=now,
            )
        return self.standing(token)

    def withdraw(self, token: str) -> messages.Standing:
        person = self._joined(token)
        if person.state != "withdrawn":
            if not self.standing(token).may_withdraw:
                raise GreenroomError("Withdraw from the browser in which you began, or ask the researcher.")
            self._store.withdraw(person.number)
        return self.standing(token)

    def video(self, token: str, page: int) -> Video | None:
        """That of the present page, or of the next, which loads meanwhile."""
        person = self._joined(token)
        is_due = person.state == "started" and 0 <= page - person.pages_done <= 1 and page < len(person.plan.pages)
        return self.study.videos.get(person.plan.pages[page].video or "") if is_due else None

    def _find(self, token: str) -> tuple[Participant | None, bool]:
        first = self._store.find(token_digest=digest_of(token))
        return first or self._store.find(later_digest=digest_of(token)), first is not None

    def _joined(self, token: str) -> Participant:
        if (person := self._find(token)[0]) is None:
            raise GreenroomError("This page is not taking part in the study. It may have been opened elsewhere.")
        return person

    def _recruit_id(self, given: str | None) -> str | None:
        given = (given or "").strip()
        if not given and not self.study.written.recruiting.require_id:
            return None
        if not re.fullmatch(self._about.id_pattern, given):
            raise GreenroomError("Please give the ID from the recruiting site, which has only letters and digits.")
        return given

    def _newcomer(self, recruit_id: str | None, automated: bool) -> Participant:
        number, now, recruiting = self._store.count() + 1, self._clock(), self.study.written.recruiting
        if number > limits.STUDY_PARTICIPANTS:
            raise GreenroomError("This study is full. Thank you for your interest.")
        taken = self._store.slots(now - recruiting.idle_minutes * 60, with_failed=not recruiting.replace_failed)
        slot = next_slot(self.study, number, *taken)
        plan = make_plan(self.study, number, slot)
        return Participant(number, slot, plan, "started", 0, 0, recruit_id, automated, now, now)


def _answer(question: Question, given: Answer | None) -> Answer | None:
    if given is not None and str(given).strip():
        return question.accepted(given)
    if question.required:
        raise GreenroomError("needs an answer")
    return None
