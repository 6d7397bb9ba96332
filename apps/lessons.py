from sociometer.explorer.shell import shell

shell("lessons").servable(title="Sociometer")
