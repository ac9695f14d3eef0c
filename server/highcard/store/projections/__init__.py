"""Tables that follow from the records, and can be built again from them."""
