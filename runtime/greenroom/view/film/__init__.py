"""What a rendered film has over its pictures: subtitles, a title and fades. They are planned from the whole video."""
