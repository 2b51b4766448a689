"""A figure as a small picture that can stand inside a page."""

import base64
import io
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from helpers.plots.decimals import localise_scales


def with_palette(png: bytes) -> bytes:
    """The same picture in at most 256 colours, which makes a figure about three times lighter."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    lighter = io.BytesIO()
    picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(lighter, "png", optimize=True)
    return lighter.getvalue()


def data_url(figure: Figure, **options: Any) -> str:
    """The figure as the address of a PNG with a palette. Options go to `savefig`."""
    localise_scales(figure)
    drawn = io.BytesIO()
    figure.savefig(drawn, format="png", pil_kwargs={"compress_level": 0}, **options)
    return "data:image/png;base64," + base64.b64encode(with_palette(drawn.getvalue())).decode()
