"""The playground at /web and the plain page at /lite."""
