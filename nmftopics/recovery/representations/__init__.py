"""The estimators without B and C, which turn a document into a vector."""
