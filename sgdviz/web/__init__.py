"""The JavaScript and CSS that draw a page, and the packing of data for them."""
