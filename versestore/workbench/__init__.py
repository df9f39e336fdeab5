"""The workbench: pages in the browser, as a thin shell over the Python API."""
