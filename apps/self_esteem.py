from sociometer.explorer.shell import shell

shell("self_esteem").servable(title="Sociometer")
