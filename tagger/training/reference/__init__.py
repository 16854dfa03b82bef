"""What libraries know of the world, compiled for the observer: `python -m tagger.training.reference`."""
