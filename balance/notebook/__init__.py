"""All that needs Jupyter: the widgets and the cell magic."""
