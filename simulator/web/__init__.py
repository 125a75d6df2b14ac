"""`serve`: the local web app, which is a thin layer over the Python API. `app/` is its pages."""
