from sociometer.explorer.shell import shell

shell("home").servable(title="Sociometer")
