"""How Sphinx builds the manual. The pages lie where a reader of the clone finds them."""

from importlib.metadata import version as installed

project = "Upcard"
release = installed("upcard")

extensions = ["myst_parser", "sphinx.ext.autodoc"]
root_doc = "docs/site/index"
include_patterns = [
    *("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs/*.md", "docs/site/*.rst"),
    *("benchmarks/README.md", "results/README.md", "strategies/README.md"),
]
exclude_patterns = [".*", "build", "node_modules", "runs"]

myst_heading_anchors = 3
default_role = "code"
add_module_names = False
autodoc_typehints = "none"
autodoc_member_order = "bysource"

html_theme = "furo"
html_title = f"Upcard {release}"
html_show_copyright = False
html_copy_source = False
html_extra_path = ["front"]
