from sociometer.explorer.shell import shell

shell("participants").servable(title="Sociometer")
