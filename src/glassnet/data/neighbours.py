"""What can be told of each pixel of an image from the pixels around it."""

import numpy as np

from glassnet.data.preparation import Array


def steepness(image: Array) -> Array:
    """How fast the image changes at each pixel."""
    padded = np.pad(image, 1, mode="edge")
    down, across = padded[2:, 1:-1] - padded[:-2, 1:-1], padded[1:-1, 2:] - padded[1:-1, :-2]
    return np.asarray(np.sqrt(down**2 + across**2) / 2)


def largest_nearby(image: Array, reach: int) -> Array:
    """The largest value within `reach` of each pixel. The result is smaller by `reach` on every side."""
    for _ in range(2):
        covered, wanted = 1, 2 * reach + 1
        while covered < wanted:  # each pass doubles the stretch that a value stands for
            step = min(covered, wanted - covered)
            image = np.maximum(image[:-step], image[step:])
            covered += step
        image = image.T
    return image


def accompanied(inked: Array) -> Array:
    """Without the true pixels that touch no other, unless there are no others."""
    padded, (height, width) = np.pad(inked, 1).astype(np.uint8), inked.shape
    counts = sum(padded[top : top + height, left : left + width] for top, left in np.ndindex(3, 3))
    together: Array = inked & (counts > 1)
    return together if together.any() else inked


def touching_groups(inked: Array) -> list[Array]:
    """The (row, column) of each true cell, in groups that touch by a side or a corner."""
    left = {(row, column) for row, column in np.argwhere(inked).tolist()}
    groups = []
    while left:
        group = [left.pop()]
        for row, column in group:  # grows while we walk along it
            touching = left & {(row + down, column + across) for down in (-1, 0, 1) for across in (-1, 0, 1)}
            left -= touching
            group += touching
        groups.append(np.array(group))
    return groups


def stroke_width(ink: Array) -> float:
    """In pixels: a stroke's area over half its outline."""
    return float(2 * ink.sum() / steepness(np.pad(ink, 2)).sum())
