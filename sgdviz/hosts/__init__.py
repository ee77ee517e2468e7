"""What shows the pages: each host passes requests on, and holds no logic of any page."""
