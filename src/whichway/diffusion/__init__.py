"""The machinery of `indices.tende`, and the only part of whichway that needs JAX.

`chain` splits the transfer entropy into links, one for each channel of the target. `folds` readies
each fold: a `linear` model, inputs picked by `screening`, and perhaps `projections`. `fitting` then
trains a link's `gaussian` model and its `denoising` network, and integrates the scores.
"""
