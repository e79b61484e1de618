"""A projector's link. It is for one class, and shows only what that class's teacher has chosen to project."""

import hmac
import re
from dataclasses import dataclass

from greenroom.base.errors import GreenroomError
from greenroom.rooms.errors import TryAgainError
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Line, Teacher
from greenroom.rooms.school import School

_SIGNATURE_DIGITS = 24
_TOKEN = re.compile(rf"([0-9]{{1,19}})\.[0-9a-f]{{{_SIGNATURE_DIGITS}}}")  # No other token has a dot.


@dataclass(frozen=True, slots=True)
class Projection:
    """What a projector's token is good for. It ends with the link of its `teacher`."""

    lesson: Lesson
    teacher: Teacher

    @property
    def class_id(self) -> int:
        return self.lesson.register.head.id

    def may_show(self, line: Line) -> bool:
        """Not a line that an alert withholds, nor one that has been hidden since this copy was made."""
        register = self.lesson.register
        line = register.lines[line.room_id][line.key]
        return line.kind != "whisper" and not (line.hidden or register.is_withheld(line))

    def may_say(self, room_id: int, role: str, text: str) -> bool:
        """For a speech bubble, which does not know its line."""
        lines = reversed(self.lesson.register.lines[room_id].values())
        return any(self.may_show(line) for line in lines if (line.role, line.text) == (role, text))


def projector_token(teacher: Teacher, class_id: int) -> str:
    signature = hmac.new(teacher.secret.encode(), f"projector view {class_id}".encode(), "sha256").hexdigest()
    return f"{class_id}.{signature[:_SIGNATURE_DIGITS]}"


async def find_projection(school: School, token: str) -> Projection | None:
    if (parts := _TOKEN.fullmatch(token)) is None:
        return None
    class_id = int(parts[1])
    try:
        lesson = await school.lesson(class_id)
    except TryAgainError:
        raise
    except GreenroomError:
        return None
    teacher = school.teacher_of(class_id)
    is_signed = not teacher.is_withdrawn and hmac.compare_digest(token, projector_token(teacher, class_id))
    return Projection(lesson, teacher) if is_signed else None
