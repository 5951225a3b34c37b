"""Opens what users give: compressed files, archives and folders."""
