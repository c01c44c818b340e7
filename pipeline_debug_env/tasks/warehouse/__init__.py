"""Generated warehouses: their shape, their rows, and the incident that befalls each one."""
