# `mkdocs serve` shows the manual as a site, and `mkdocs build --strict` writes it to site/.
site_name: Greenroom
site_description: A cast of 3D characters that feel, look and respond, driven by what people say or feel.
use_directory_urls: false # So that the built pages also open straight from the disk.

theme:
  name: material
  font: false # The reader's own fonts, so that the site fetches nothing from other hosts.
  features: [content.code.copy, navigation.footer, navigation.tabs]
  palette:
    primary: teal

extra_css:
  - site.css

hooks:
  - scripts/manual_links.py

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [runtime]
          options:
            members_order: source
            separate_signature: true
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # Anchors are spelt as repository viewers spell them, so one link works in both places.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

validation:
  absolute_links: warn
  anchors: warn
  omitted_files: warn
  unrecognized_links: warn

not_in_nav: /repository/

nav:
  - Home: index.md
  - Tutorials:
      - tutorials/installing.md
      - tutorials/first-scene.md
      - tutorials/teachers.md
      - tutorials/developers.md
      - tutorials/researchers.md
  - Guides:
      - Writing scenes:
          - guides/staging.md
          - guides/studio.md
          - guides/films.md
          - guides/transcripts.md
          - guides/directions.md
          - guides/personality.md
      - Driving a stage:
          - guides/agents.md
          - guides/voice-agents.md
          - guides/pipecat.md
          - guides/mcp.md
          - guides/actor.md
          - guides/language-model.md
          - guides/panda3d.md
          - guides/games.md
      - Watching and keeping:
          - guides/viewer.md
          - guides/film-camera.md
          - guides/browser.md
          - guides/embedding.md
          - guides/crowd-view.md
          - guides/recording.md
          - guides/video.md
          - guides/voices.md
      - Running studies:
          - guides/sweeps.md
          - guides/stimuli.md
          - guides/frame-data.md
          - guides/studies.md
      - Teaching with role-play:
          - guides/directing.md
          - guides/projector.md
          - guides/assistant.md
          - guides/debrief.md
          - guides/scenarios.md
      - Running a role-play server:
          - guides/role-play.md
          - guides/several-teachers.md
          - guides/server-care.md
          - guides/several-servers.md
      - Importing and exporting:
          - guides/avatars.md
          - guides/motion-import.md
          - guides/exporting.md
      - guides/upgrading.md
  - Models:
      - models/attention-and-emotion.md
      - models/attitudes.md
      - models/conversation.md
      - models/contagion.md
      - models/crowds.md
      - models/staging.md
      - models/springs.md
      - models/appraisal.md
      - models/game-experiments.md
      - models/detection.md
      - models/lip-sync.md
  - Reference:
      - reference/glossary.md
      - reference/commands.md
      - Files:
          - reference/scenes.md
          - reference/characters.md
          - reference/sets.md
          - reference/clips.md
          - reference/gestures.md
          - reference/action-units.md
          - reference/questionnaire.md
      - Programming:
          - reference/protocol.md
          - reference/lines.md
          - reference/sound.md
          - reference/python.md
          - reference/api.md
          - reference/emotionml.md
          - reference/bml.md
          - reference/role-play-protocol.md
      - reference/limits.md
      - reference/performance.md
  - Project:
      - architecture.md
      - contributing.md
