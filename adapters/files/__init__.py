"""Reading documents and tables; writing workbooks and charts."""
