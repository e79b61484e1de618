"""From a scene, a transcript or a recording to a finished file. Both the command and `greenroom.render` call this."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from greenroom.base.files import replacing
from greenroom.base.option_checks import refuse_to_overwrite
from greenroom.base.progress import Progress, Report
from greenroom.content.scenes.camera_names import camera_option
from greenroom.stage.checking.shown_words import shown_words
from greenroom.stage.frames.crowd.colouring import colouring_name
from greenroom.stage.output.captions import webvtt
from greenroom.stage.output.frame_columns import dictionary_csv
from greenroom.stage.output.frame_data import FrameData
from greenroom.stage.output.highlight import highlight
from greenroom.stage.output.render_options import GIF, PNG, RenderOptions
from greenroom.stage.output.video_plan import VideoPlan, uses_film
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.sources import open_source
from greenroom.view.film.fades import Fades
from greenroom.view.film.subtitle_track import SubtitleTrack
from greenroom.view.film.title import Title
from greenroom.view.offscreen.renderer import Renderer
from greenroom.view.text import missing_letters


@dataclass(frozen=True, slots=True)
class Written:
    """What was rendered, in the stage's seconds, and where its captions went."""

    start: float
    seconds: float = 0.0
    captions: Path | None = None


def render_file(options: RenderOptions, report: Report) -> Written:
    """The files appear only when they are whole."""
    report(Progress("Reading"))
    job = _Job(options, report)
    return job.write_picture() if options.kind == PNG else job.write_video()


class _Job:
    def __init__(self, options: RenderOptions, report: Report) -> None:
        self._options, self._report, self._size = options, report, options.pixels
        self._colouring = colouring_name(options.colours)
        self._source = source = open_source(
            options.scene, options.script, options.seed, options.varied, options.close_gaps, options.part
        )
        refuse_to_overwrite(options.output, source.files)
        self._camera = camera_option(options.camera, source.names)
        self._is_film = uses_film(source, self._camera)
        self._lettering = lettering = options.lettering(self._is_film)
        self._title = options.title_shown(self._is_film, source.scene.title)
        names, lines = (
            lettering.tags or lettering.subtitles or options.overlay,
            lettering.bubbles or lettering.subtitles,
        )
        missing_letters.warn_once([self._title, *shown_words(source, names, lines)])

    def write_picture(self) -> Written:
        source, size, moment = self._source, self._size, self._options.at
        with replacing(self._options.output) as draft, self._open_data() as data, self._open_renderer() as renderer:
            if moment is None:
                moment = highlight(source.start())
                moment = min(moment, source.recording.duration) if source.recording else moment
            run = source.start()
            run.expect_frames()
            (run.seek if isinstance(run, Playback) else run.step)(moment)
            camera, subtitles = None, SubtitleTrack(size)
            if self._lettering.subtitles or self._is_film:
                plan = VideoPlan(source, moment, 0.0, 1.0, None, size, self._camera, self._report)
                camera = plan.film.camera(moment)
                subtitles = SubtitleTrack.of(plan, size) if self._lettering.subtitles else subtitles
            picture = renderer.draw(frame := run.frame(), camera, subtitles.area)
            if data:
                data.add(0, 0.0, frame, renderer.camera)
            Title(self._title, size).draw(picture, 0.0, renderer.faces)
            subtitles.draw(picture, moment)
            picture.save(draft, "PNG")
        return Written(moment)

    def write_video(self) -> Written:
        from greenroom.stage.voices.synthesiser import SpeechSynthesiser
        from greenroom.view.offscreen.audio_track import Mixer
        from greenroom.view.offscreen.video import write_mp4
        from greenroom.view.offscreen.video_gif import write_gif

        options, source, size, output = self._options, self._source, self._size, self._options.output
        start, fps, captions = options.at or 0.0, options.frame_rate, options.captions or output.with_suffix(".vtt")
        refuse_to_overwrite(captions, [*source.files, output], "put the captions elsewhere with --captions")
        # Written to a device, such as /dev/null, a video has no "beside".
        has_captions = options.captions or output.is_file() or not output.exists()
        with ExitStack() as stack:
            synthesiser = stack.enter_context(SpeechSynthesiser()) if options.voices else None
            captions_draft = stack.enter_context(replacing(captions)) if has_captions else None
            data = stack.enter_context(self._open_data())
            draft = stack.enter_context(replacing(output))
            renderer = stack.enter_context(self._open_renderer())
            plan = VideoPlan(source, start, options.seconds, fps, synthesiser, size, self._camera, self._report)
            sounds = plan.sounds()
            is_paged = self._lettering.subtitles or (self._is_film and not self._lettering.bubbles)
            paged = SubtitleTrack.of(plan, size) if is_paged else SubtitleTrack(size)
            if captions_draft:
                text = webvtt(paged.captions(), start, plan.seconds) if is_paged else plan.captions()
                captions_draft.write_bytes(text.encode())
            subtitles = paged if self._lettering.subtitles else SubtitleTrack(size)
            pictures = self._pictures(plan, renderer, subtitles, data)
            if options.kind == GIF:
                write_gif(draft, pictures, size, fps)
            else:
                write_mp4(draft, pictures, size, fps, Mixer(sounds) if options.voices or sounds else None)
        return Written(start, plan.seconds, captions if has_captions else None)

    def _pictures(
        self, plan: VideoPlan, renderer: Renderer, subtitles: SubtitleTrack, data: FrameData | None
    ) -> Iterator[Image.Image]:
        first_shot = plan.film.take_at(plan.start)
        title = Title(self._title, self._size, first_shot.end - plan.start if first_shot else None)
        fades = Fades(plan.seconds, plan.fps, *self._options.fades(self._is_film))
        self._report(Progress("Drawing", 0, plan.frame_count, "frames"))
        for number, frame in enumerate(plan.frames()):
            picture = renderer.draw(frame, plan.film.camera(frame.time), subtitles.area)
            if data:
                data.add(number, self._options.time_of(number), frame, renderer.camera)
            # The words do not fade in, so the first frame, which players show as a preview, has the title.
            picture = fades.fade_in(picture, number)
            title.draw(picture, number / plan.fps, renderer.faces)
            subtitles.draw(picture, frame.time)
            yield fades.fade_out(picture, number)
            self._report(Progress("Drawing", number + 1, plan.frame_count, "frames"))

    @contextmanager
    def _open_data(self) -> Iterator[FrameData | None]:
        options, names = self._options, self._source.names
        if not (options.data and options.dictionary):
            yield None
            return
        in_use = [*self._source.files, options.output, *filter(None, [options.captions])]
        for path in (options.data, options.dictionary):
            refuse_to_overwrite(path, in_use, "give --data another name")
        with replacing(options.dictionary) as dictionary, replacing(options.data) as draft:
            dictionary.write_bytes(dictionary_csv(names))
            with draft.open("w", encoding="utf-8", newline="") as file:
                yield FrameData(file, names, self._size)

    def _open_renderer(self) -> Renderer:
        return Renderer(
            self._size,
            self._camera,
            overlay=self._options.overlay,
            tags=self._lettering.tags,
            bubbles=self._lettering.bubbles,
            colouring=self._colouring,
            chart=self._options.chart,
        )
