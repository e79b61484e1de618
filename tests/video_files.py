"""A real video, as small as one can be."""

import io

import av
from PIL import Image


def video_file(container="mp4", codec="libx264"):
    with av.open(data := io.BytesIO(), "w", format=container) as file:
        stream = file.add_stream(codec, rate=10, width=64, height=64)
        file.mux(stream.encode(av.VideoFrame.from_image(Image.new("RGB", (64, 64), "teal"))) + stream.encode())
    return data.getvalue()
