"""One module for each part of the workbench. A view turns a form into calls of the API, and results into a page."""
