"""The built-in policies and strategies, written against the public API as any plug-in is."""
