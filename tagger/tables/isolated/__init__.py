"""Readers in native code, which a bad file can abort or hang, run in a process of their own."""
