"""A figure as a light picture."""

import io

import numpy as np
from PIL import Image

from helpers.plots.png import with_palette


def test_a_picture_of_few_colours_gets_a_palette_and_keeps_every_pixel():
    pixels = np.full((20, 30, 3), 255, np.uint8)
    pixels[5:10] = (0, 114, 178)
    png = io.BytesIO()
    Image.fromarray(pixels).convert("RGBA").save(png, "png")
    lighter = Image.open(io.BytesIO(with_palette(png.getvalue())))
    assert lighter.mode == "P"
    np.testing.assert_array_equal(lighter.convert("RGB"), pixels)
