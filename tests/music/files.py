"""Music files to order: WAV with an ID3 tag, which both the index and mpv read."""

import struct

import numpy as np

RATE = 16_000
FRAMES = {"title": "TIT2", "artist": "TPE1", "album": "TALB", "album_artist": "TPE2", "genre": "TCON", "number": "TRCK"}


def tone(hertz, seconds):
    return 0.2 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)


def wav(signal=(), **tags):
    frames = b"".join(
        FRAMES[name].encode() + _size(len(text := b"\3" + str(value).encode())) + b"\0\0" + text
        for name, value in tags.items()
        if value
    )
    chunks = _chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, RATE, 2 * RATE, 2, 16))
    if frames:
        chunks += _chunk(b"id3 ", b"ID3\4\0\0" + _size(len(frames)) + frames)
    return _chunk(b"RIFF", b"WAVE" + chunks + _chunk(b"data", (np.asarray(signal) * 32767).astype("<i2").tobytes()))


def write(path, signal=(), **tags):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(wav(signal, **tags))
    return path


def _chunk(name, data):
    return name + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)


def _size(count):
    return bytes(count >> shift & 127 for shift in (21, 14, 7, 0))
