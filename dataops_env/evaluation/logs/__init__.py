"""Records of episodes: their file, their figures and their report."""
