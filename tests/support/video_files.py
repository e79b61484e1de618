"""A real video, as small as one can be."""

import io

import av
import numpy as np
from PIL import Image


def video_file(container="mp4", codec="libx264", pixels="yuv420p", sounds=(), **options):
    """`sounds` has the codec of each sound track. `options` are for the picture's encoder."""
    with av.open(data := io.BytesIO(), "w", format=container) as file:
        stream = file.add_stream(codec, rate=10, width=64, height=64, pix_fmt=pixels, options=options)
        tracks = [file.add_stream(sound, rate=48000, layout="stereo") for sound in sounds]
        file.mux(stream.encode(av.VideoFrame.from_image(Image.new("RGB", (64, 64), "teal"))) + stream.encode())
        for track in tracks:
            silence = av.AudioFrame.from_ndarray(np.zeros((2, 4800), np.float32), format="fltp", layout="stereo")
            silence.sample_rate, silence.pts = 48000, 0
            file.mux(track.encode(silence) + track.encode())
    return data.getvalue()
