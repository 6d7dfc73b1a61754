"""Rebuilds a document from where its words stand, for PDFs and for scans."""
