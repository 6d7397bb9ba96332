from sociometer.explorer.shell import shell

shell("clinic").servable(title="Sociometer")
