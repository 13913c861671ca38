"""Indices whose scores are known in advance."""

import zlib

import numpy as np

from whichway.indices import granger


def random(x, y):
    return np.random.default_rng(zlib.crc32(x.tobytes() + y.tobytes())).normal(size=2)


def swapped(x, y):
    result = granger(x, y)
    return result.yx, result.xy


def raising(x, y):
    raise ArithmeticError("never works")


def undecided(x, y):
    return 0.0, 0.0


def covariance(x, y):
    return np.nanmean(x[:-1] * y[1:]), 3 * np.nanmean(y[:-1] * x[1:])
