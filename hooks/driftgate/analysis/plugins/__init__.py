"""What is wrong with the manifests of plugins, and with the marketplaces that list them."""
