"""The one pipeline that the plugin and the standalone command both run."""
