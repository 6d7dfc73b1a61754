"""Gets from a PDF what is printed on it. All use of pdfium is here."""
