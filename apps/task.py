from sociometer.explorer.shell import shell

shell("task").servable(title="Sociometer")
