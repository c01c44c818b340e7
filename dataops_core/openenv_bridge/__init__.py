"""OpenEnv base classes on top of episodes. Importing these imports Gradio."""
