"""The broad topics of datasets."""
