"""Makes a folder look like one that a plug-in was installed into."""


def declare_plugin(folder, target, name="mine"):
    """Put `folder` on the path, and the entry point `name = target` is found."""
    about = folder / f"{name}_package-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}-package\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[dataops.plugins]\n{name} = {target}\n")
