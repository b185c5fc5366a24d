"""How much accuracy is lost when test digits arrive as photos and drawings.

    python -m benchmarks.pictures [COUNT]

Each of the first COUNT test digits of `mnist` is drawn again in several styles, saved as a picture file, read
back, and shown to a network trained with the preset.
"""

import sys
from io import BytesIO

import numpy as np
from PIL import ExifTags, Image, ImageChops, ImageDraw, ImageFilter, ImageOps

import glassnet as gn
from benchmarks.presets import trained
from glassnet.data.pictures import read_picture, to_digit


def saved(image, file_format, **options):
    file = BytesIO()
    image.save(file, file_format, **options)
    return file.getvalue()


def enlarged(digit, side):
    return Image.fromarray((digit * 255).astype(np.uint8)).resize((side, side), Image.Resampling.BICUBIC)


def on_sheet(strokes, size, random):
    """The strokes somewhere on a larger black sheet."""
    sheet = Image.new("L", size)
    sheet.paste(strokes, tuple(int(random.integers(0, side - strokes.width + 1)) for side in size))
    return sheet


def photographed(strokes, random, shadow=False, depth=0.4, sharpness=25):
    """Dark ink on grainy grey paper, lit from one side. A shadow takes away the share `depth` of the light."""
    ink = np.asarray(strokes, np.float32) / 255
    y, x = np.meshgrid(*(np.linspace(-0.5, 0.5, side) for side in ink.shape), indexing="ij", sparse=True)
    angle = random.uniform(0, 2 * np.pi)
    light = 0.68 + 0.35 * (x * np.cos(angle) + y * np.sin(angle)) - 0.2 * (x**2 + y**2)
    if shadow:
        across = x * np.sin(angle) - y * np.cos(angle) + random.uniform(-0.25, 0.25)
        light = light * (1 - depth * (1 + np.tanh(sharpness * across)) / 2)
    grey = light * (1 - 0.7 * ink) + 0.015 * random.standard_normal(ink.shape, np.float32)
    return Image.fromarray((grey.clip(0, 1) * 255).astype(np.uint8))


def centre_lines(digit, side):
    """The digit as lines one pixel wide, by Zhang and Suen's thinning."""
    ink = np.asarray(enlarged(digit, side)) > 100
    around = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
    for turn in range(side // 4):
        ring = np.array([np.roll(ink, (-down, -across), (0, 1)) for down, across in around])
        count, rises = ring.sum(axis=0), (~ring & np.roll(ring, -1, axis=0)).sum(axis=0)
        north, east, south, west = np.roll(ring[::2], 2 * (turn % 2), axis=0)
        ink = ink & ~((count >= 2) & (count <= 6) & (rises == 1) & ~(east & south & (north | west)))
    return Image.fromarray(ink.astype(np.uint8) * 255)


def light_on_dark(digit, random):
    return saved(enlarged(digit, 112), "PNG")


def dark_on_grey_paper(digit, random):
    return saved(photographed(enlarged(digit, 400), random), "JPEG")


def small_and_off_centre(digit, random):
    return saved(ImageOps.invert(on_sheet(enlarged(digit, 56), (400, 300), random)), "WEBP", method=0)


def transparent(digit, random):
    strokes = on_sheet(enlarged(digit, 140), (200, 200), random)
    image = Image.new("RGB", strokes.size, str(random.choice(["black", "white", "blue"])))
    image.putalpha(strokes)
    return saved(image, "PNG")


def rotated_by_exif(digit, random):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    upright = photographed(on_sheet(enlarged(digit, 200), (240, 320), random), random)
    return saved(upright.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif)


def thin_pen_in_shadow(digit, random):
    strokes = centre_lines(digit, 140).resize((280, 280)).filter(ImageFilter.GaussianBlur(0.5))
    return saved(photographed(on_sheet(strokes, (480, 360), random), random, shadow=True), "JPEG")


def thin_pen_in_hard_shadow(digit, random):
    strokes = on_sheet(centre_lines(digit, 84).resize((240, 240)), (400, 300), random)
    return saved(photographed(strokes, random, shadow=True, depth=0.56, sharpness=90), "JPEG")


def ruling(size, random, squared=False):
    """Printed lines as light strokes on black: pale or dark, a little askew and not quite parallel."""
    sheet = Image.new("L", (2 * max(size),) * 2)
    pen, gap, shade = ImageDraw.Draw(sheet), random.integers(70, 220), int(random.integers(60, 200))
    width, rise, fan = int(random.integers(3, 7)), random.uniform(-100, 100), random.uniform(0.96, 1.04)
    for start in range(random.integers(gap) - 2 * gap, sheet.width + gap, gap):
        pen.line([(0, start), (sheet.width, start * fan + rise)], shade, width)
        if squared:
            pen.line([(start, 0), (start - rise, sheet.width)], shade, width)
    return sheet.reduce(2).crop((0, 0, *size))


def on_lines(digit, random, squared):
    strokes = centre_lines(digit, 84).resize((280, 280)).filter(ImageFilter.GaussianBlur(0.5))
    marks = ImageChops.screen(on_sheet(strokes, (480, 360), random), ruling((480, 360), random, squared))
    return saved(photographed(marks, random), "JPEG")


def on_ruled_paper(digit, random):
    return on_lines(digit, random, squared=False)


def on_squared_paper(digit, random):
    return on_lines(digit, random, squared=True)


def close(digit):
    """Bold strokes that touch all four edges."""
    strokes = enlarged(digit, 112).filter(ImageFilter.MaxFilter(3))
    return strokes.crop(strokes.point(lambda grey: 255 * (grey > 110)).getbbox())


def cropped_close(digit, random):
    return saved(ImageOps.invert(close(digit)) if random.integers(2) else close(digit), "PNG")


def cropped_close_in_a_photo(digit, random):
    return saved(photographed(close(digit), random), "JPEG")


def cropped_close_and_transparent(digit, random):
    return saved(Image.merge("LA", [Image.new("L", close(digit).size), close(digit)]), "PNG")


def on_a_sheet_on_a_desk(digit, random):
    desk = Image.fromarray(random.integers(30, 70, (60, 6), np.uint8)).resize((280, 240))
    sheet = photographed(on_sheet(enlarged(digit, 100), (200, 170), random), random)
    desk.paste(sheet, tuple(random.integers(0, 70, 2).tolist()))
    return saved(desk, "JPEG")


STYLES = [
    light_on_dark,
    dark_on_grey_paper,
    small_and_off_centre,
    transparent,
    rotated_by_exif,
    thin_pen_in_shadow,
    thin_pen_in_hard_shadow,
    on_ruled_paper,
    on_squared_paper,
    cropped_close,
    cropped_close_in_a_photo,
    cropped_close_and_transparent,
    on_a_sheet_on_a_desk,
]


def redrawn(style, digits, centre=True):
    """Rows of 784 pixels, after the round trip through a picture file."""
    random = np.random.default_rng(0)
    files = (style(digit.reshape(28, 28), random) for digit in digits)
    return np.array([to_digit(read_picture("digit", file), centre).pixels for file in files])


def main(count=500):
    data = gn.load("mnist")
    network, test = trained(data).net, data.test
    digits, labels = test.inputs[:count], test.targets[:count].argmax(axis=1)

    def accuracy(rows):
        return 100 * np.mean(network.predict(rows).argmax(axis=1) == labels)

    original = accuracy(digits)
    print(f"{'original':30} {original:5.1f}%")
    for style in STYLES:
        found = accuracy(redrawn(style, digits))
        print(f"{style.__name__.replace('_', ' '):30} {found:5.1f}%  {found - original:+.1f} points")
    print(f"{'off centre, left so':30} {accuracy(redrawn(transparent, digits, centre=False)):5.1f}%")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
