"""Any JSON API or HTML list, read by paths that the user gives."""
