"""Everything that a viewer needs to draw one moment. Viewers read nothing else from the stage."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from greenroom.base.arrays import Floats
from greenroom.content.appearance.looks import Look
from greenroom.content.scenes.furniture import Table
from greenroom.content.scenes.places import Obstacle
from greenroom.motion.body.rig import Pose
from greenroom.motion.pose.world import HeldProp
from greenroom.simulation.contagion_step import Catch
from greenroom.simulation.explaining.action_reports import Doing
from greenroom.stage.frames.crowd.crowd_frame import CrowdFrame
from greenroom.stage.frames.line_sound import LineSound


@dataclass(frozen=True, slots=True)
class Speech:
    """The line that a figure is speaking, and when it began and ends."""

    text: str
    began: float  # stage seconds
    ends: float
    to: str | None = None
    reached: int | None = None  # For a line that came in pieces, and may grow: the characters begun so far.


@dataclass(frozen=True, slots=True)
class OwnChair:
    """The chair at a figure's mark. It stays there when its owner walks off."""

    mark: tuple[float, float]  # x and z in metres
    facing: float  # degrees about Y
    taken: float  # 0 empty to 1 sat on


@dataclass(frozen=True, slots=True)
class EyeContact:
    """How far a figure means to look into the lens. Its pose looks at the usual camera, which viewers correct."""

    eyes: float  # 0..1
    head: float  # 0..1
    aim: tuple[float, float]  # the pitch and yaw in radians, from its heading, at which the pose aims its eyes


@dataclass(frozen=True, slots=True)
class Figure:
    """One cast member as it stands now."""

    name: str
    look: Look
    place: tuple[float, float]  # x and z in metres, of where it stands or is going
    facing: float  # degrees about Y, once it is there
    speech: Speech | None
    focus: str | None
    shown: tuple[str, float]  # label and intensity
    family: str  # of the shown label, or "neutral"
    terms: tuple[float, float, float]  # base, own and response of the felt emotion
    leaving: bool = False  # It is walking off, and its mark is off stage.
    seated: float | None = None  # None with no chair at its mark; otherwise 0 standing to 1 sitting
    lowered: float = 0.0  # metres by which sitting or kneeling, on anything, has brought its head down
    felt: tuple[str, float] = ("neutral", 0.0)  # It differs from `shown` only under a mask.
    mask: str | None = None  # the label that it tries to show
    caught: Catch | None = None  # its latest catch, while that lasts
    mind: tuple[str, str] | None = None  # With a personality: its mood, and why it feels as it does.
    responding_to: str | None = None  # With attitudes: who is behind its response, wherever it looks.
    undertone: tuple[str, float] | None = None  # With blends: its second emotion, or under a mask the one that leaks.
    doing: Doing | None = None
    passing: tuple[float, float] | None = None  # x and z of where it is, while that is not `place`
    heading: float = 0.0  # degrees about Y that its body faces now
    entering: bool = False  # It has joined, and is still walking on.
    chair: OwnChair | None = None
    eye_contact: EyeContact | None = None

    @property
    def position(self) -> tuple[float, float]:
        """x and z of where it is now, apart from its acting."""
        return self.passing or self.place


@dataclass(frozen=True, slots=True)
class Viewpoint:
    """The place of a character through whose eyes a frame is seen."""

    eye: tuple[float, float, float]  # metres
    heading: float  # degrees about Y


@dataclass(frozen=True, slots=True)
class Frame:
    """One moment of a stage: the cast with their poses and faces, the crowd, and where it is set."""

    time: float
    title: str
    set: str  # a built-in set's name
    figures: tuple[Figure, ...]  # in the order of the pose's characters
    pose: Pose
    faces: Floats  # (characters, FACE_CHANNELS)
    unseen: tuple[Figure, ...] = ()  # They have no pose, and only their lines are shown.
    props: tuple[HeldProp, ...] = ()
    sounds: tuple[LineSound, ...] = ()
    table: Table | None = None
    obstacles: tuple[Obstacle, ...] = ()
    backdrop: str | None = None  # the path of a picture that stands in for the set
    camera: str = "tableau"  # see content.cameras
    viewpoint: Viewpoint | None = None  # It takes the place of `camera`.
    set_since: float = 0.0  # stage seconds of the latest `set` event. Nothing may be eased across a change of it.
    script_sets: tuple[str, ...] = ()  # Those that a live script cuts to, which a viewer may get ready.
    crowd: CrowdFrame | None = None
    families: Mapping[str, str] = field(default_factory=dict)  # by label, while anyone is masked or has caught one
    # By name, for those with parts that swing: (spring joints, 2, 4). Each joint has a rotation about the hips,
    # and then a shift in metres, which move its vertices from where `pose` puts them.
    springs: Mapping[str, Floats] = field(default_factory=dict)
