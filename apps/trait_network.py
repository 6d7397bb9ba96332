from sociometer.explorer.shell import shell

shell("trait_network").servable(title="Sociometer")
