"""An example plug-in for DataOps Env. Start reading at `plugin.py`."""
