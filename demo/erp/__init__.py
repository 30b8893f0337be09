"""A fictional ERP: the sample API that the erp pack is written against."""
