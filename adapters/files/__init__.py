"""Reading documents, tables and invoices; writing workbooks and charts."""
