"""RapidOCR is the engine that comes with the package. Its models are in its wheel, and nothing is downloaded."""

import os
import threading
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from .ink import Patch, Shades, Token

NAME = "rapidocr"
FINDING_SCALE, FINDING_PIXELS = 0.5, 1_600_000
"""Text is found in a picture that is shrunk by this factor, and further if it has more pixels than this."""
MAX_SLOPE = 0.12
"""Text that rises more than this for each pixel across is a watermark or a stamp."""
LONG_LINE, NARROWING = 7, 0.8
"""A crop that is this many times as wide as high is narrowed by this factor. It is read as well, and sooner."""
_MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
_LOADING = threading.Lock()
_FINDING = threading.Lock()
"""Finding a page's text takes most of the memory, so the pages take turns at it."""


def is_installed() -> bool:
    """Return whether the engine can run. ONNX Runtime has no build for some computers and the newest Python."""
    return find_spec("onnxruntime") is not None


def find_text(shades: Shades) -> list[Patch]:
    """Return a loose rectangle around each level run of text."""
    scale = min(FINDING_SCALE, (FINDING_PIXELS / shades.size) ** 0.5)
    size = [max(32, round(scale * side / 32) * 32) for side in shades.shape[::-1]]  # The model takes multiples of 32.
    with _FINDING:
        found = _run("Det", np.asarray(cv2.resize(shades, size, interpolation=cv2.INTER_AREA), np.uint8))
    patches = []
    for corners in [] if found.boxes is None else found.boxes * np.divide(shades.shape[::-1], size):
        (across, rise), height = corners[1] - corners[0], np.linalg.norm(corners[3] - corners[0])
        if abs(rise) < max(MAX_SLOPE * across, height / 2):
            edges = *corners.min(axis=0), *corners.max(axis=0)
            patches.append(Patch(*map(round, edges)))
    return patches


def read_line(crop: Shades) -> list[Token]:
    """Return the characters in a crop of one line, each as a token, with a token " " between words."""
    is_long = crop.shape[1] > LONG_LINE * crop.shape[0]
    narrow = cv2.resize(crop, None, fx=NARROWING, fy=1, interpolation=cv2.INTER_AREA) if is_long else crop
    read = _run("Rec", np.asarray(narrow, np.uint8))
    return list(_characters(read.txts[0], read.word_results[0], crop.shape[1])) if getattr(read, "txts", None) else []


def _characters(text: str, places: Any, width: int) -> Iterator[Token]:
    columns = iter([column for word in places.word_cols for column in word])
    step, middle = width / max(places.line_txt_len, 1), 0.0
    for character, confidence in zip(text, places.confs, strict=False):
        middle = middle if character.isspace() else (next(columns) + 0.5) * step
        yield Token(" " if character.isspace() else character, middle, middle, confidence)


def _run(task: str, shades: Shades) -> Any:
    with _LOADING:
        engine = _engine(task)
    return engine(cv2.cvtColor(shades, cv2.COLOR_GRAY2BGR))


@cache
def _engine(task: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Otherwise ONNX Runtime reports its use to Microsoft.
    import onnxruntime
    import rapidocr

    onnxruntime.disable_telemetry_events()
    settings = {
        "Global.log_level": "critical",
        "Global.use_det": task == "Det",
        "Global.use_cls": False,
        "Global.use_rec": task == "Rec",
        "Global.use_preprocess_img": False,
        "Global.use_vertical_padding": False,
        "Global.return_word_box": True,
        # With no path, RapidOCR would download a model that it finds changed or missing.
        f"{task}.model_path": str(Path(rapidocr.__file__).parent / "models" / _MODELS[task]),
        "Det.limit_side_len": 32,
        "Rec.rec_img_shape": [3, 48, 48],  # By default a short crop is padded to 320 pixels, which costs time.
        # Pages are read side by side. More threads for one page would only add CPU time.
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        "EngineConfig.onnxruntime.enable_cpu_mem_arena": False,  # It would keep its largest use for good.
    }
    return rapidocr.RapidOCR(params=settings)
